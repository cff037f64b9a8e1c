#include "family/widths.h"

#include <stdint.h>

/* Under the depth lies either the width of every layer, or this flag and a field of bits a layer. */
static const uint64_t UNEQUAL = 1ULL << (WIDTHS_BITS - 1);

static size_t field_bits(size_t depth) {
    return (WIDTHS_BITS - 1) / depth;
}

Widths widths_unpack(double code) {
    uint64_t bits = (uint64_t)code;
    Widths widths = {.depth = (bits >> WIDTHS_BITS) + 1};
    size_t field = field_bits(widths.depth);
    for (size_t layer = 0; layer < widths.depth; layer++)
        widths.width[layer] =
            bits & UNEQUAL ? (bits >> (layer * field) & ((1ULL << field) - 1)) + 1 : bits & (UNEQUAL - 1);
    return widths;
}

static bool pack(const Widths *widths, double *code, fl_error *error) {
    uint64_t fields = UNEQUAL, field = field_bits(widths->depth), widest = 0;
    bool equal = true;
    for (size_t layer = 0; layer < widths->depth; layer++) {
        equal = equal && widths->width[layer] == widths->width[0];
        widest = MAX(widest, widths->width[layer]);
        fields |= (uint64_t)(widths->width[layer] - 1) << (layer * field);
    }
    *code = EQUAL_WIDTHS((double)widths->depth, (double)(equal ? widest : fields));
    return equal || widest <= 1ULL << field ||
           fail(error, "%zu layers of differing widths can be at most %llu wide; use fewer, or equal widths",
                widths->depth, 1ULL << field);
}

bool widths_parse(const char *text, double *code, fl_error *error) {
    g_auto(GStrv) words = g_strsplit_set(text, "xX", 0);
    Widths widths = {.depth = g_strv_length(words)};
    bool read = widths.depth >= 1 && widths.depth <= MOST_HIDDEN_LAYERS;
    for (size_t layer = 0; read && layer < widths.depth; layer++) {
        guint64 width = 0;
        read = g_ascii_string_to_unsigned(words[layer], 10, 1, WIDEST_LAYER, &width, NULL);
        widths.width[layer] = width;
    }
    if (!read)
        return fail(error, "expected up to %d widths from 1 to %d, as in 64x32, not '%s'; sgd has no layers",
                    MOST_HIDDEN_LAYERS, WIDEST_LAYER, text);
    return pack(&widths, code, error);
}

void widths_append(GString *text, double code) {
    Widths widths = widths_unpack(code);
    for (size_t layer = 0; layer < widths.depth; layer++)
        g_string_append_printf(text, "%s%zu", layer ? "x" : "", widths.width[layer]);
}

static size_t typical_weights(double code) {
    Widths widths = widths_unpack(code);
    size_t weights = 0, inputs = 16;
    for (size_t layer = 0; layer < widths.depth; inputs = widths.width[layer++])
        weights += inputs * widths.width[layer];
    return weights + inputs;
}

bool widths_are_smaller(double left, double right) {
    size_t ours = typical_weights(left), theirs = typical_weights(right);
    return ours != theirs ? ours < theirs : left < right;
}
