#include "family/network/augment.h"

#include <math.h>

/* One pixel of background before the picture and two after it let interpolation go without a test. */
enum { BORDERS = 3 };

bool warper_make(Warper *warper, ImageShape shape, const Examples *examples, Arena *arena) {
    size_t pixels = shape.width * shape.height, size = (shape.width + BORDERS) * (shape.height + BORDERS);
    double sum = 0;
    for (size_t row = 0; row < examples->count; row++) {
        const float *picture = examples->inputs + row * examples->width;
        sum += picture[0] + picture[shape.width - 1] + picture[pixels - shape.width] + picture[pixels - 1];
    }
    *warper = (Warper){shape, ARENA_NEW(arena, float, size)};
    for (size_t at = 0; warper->canvas && at < size; at++)
        warper->canvas[at] = (float)(sum / 4 / (double)examples->count);
    return warper->canvas != NULL;
}

static float sample_at(const Warper *warper, float x, float y) {
    size_t stride = warper->shape.width + BORDERS;
    x = CLAMP(x + 1, 0, (float)warper->shape.width + 1);
    y = CLAMP(y + 1, 0, (float)warper->shape.height + 1);
    int column = (int)x, line = (int)y;
    const float *above = warper->canvas + (size_t)line * stride + column, *below = above + stride;
    float across = x - (float)column, down = y - (float)line;
    float upper = above[0] + across * (above[1] - above[0]),
          lower = below[0] + across * (below[1] - below[0]);
    return upper + down * (lower - upper);
}

void warp_apply(const Warper *warper, Warp warp, Panel input, size_t row) {
    size_t width = warper->shape.width, height = warper->shape.height;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            warper->canvas[(y + 1) * (width + BORDERS) + x + 1] = panel_unit(input, y * width + x)[row];
    float middle_x = (float)(width - 1) / 2, middle_y = (float)(height - 1) / 2;
    float cosine = warp.zoom * cosf(warp.angle), sine = warp.zoom * sinf(warp.angle);
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++) {
            float across = (float)x - middle_x, down = (float)y - middle_y;
            panel_unit(input, y * width + x)[row] =
                sample_at(warper, middle_x - warp.right + cosine * across + sine * down,
                          middle_y - warp.down - sine * across + cosine * down);
        }
}

static float up_to(float limit, Random *random) {
    return limit * (float)(2 * random_uniform(random) - 1);
}

/* Half of the pictures stay as they are: interpolation blurs, and those to be predicted are sharp. */
void warp_batch(const Warper *warper, const Recipe *recipe, Random *random, Panel input) {
    for (size_t row = 0; row < input.rows; row++) {
        if (random_below(random, 2) == 0)
            continue;
        float cut = up_to(recipe->crop, random); /* under 0, the window takes in some border */
        Warp warp = {.zoom = 1 - cut, .angle = up_to(recipe->rotate * (float)M_PI / 180, random)};
        warp.right = up_to(recipe->shift + fabsf(cut) * (float)warper->shape.width / 2, random);
        warp.down = up_to(recipe->shift + fabsf(cut) * (float)warper->shape.height / 2, random);
        warp_apply(warper, warp, input, row);
    }
}
