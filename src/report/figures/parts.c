/* Bias, variance and noise, and what more rows or another model would do about them. */
#include <math.h>

#include "report/figures/album.h"

enum { DARTS = 9, BOARD_RADIUS = 38, BOARD_ROOM = 112 };

static void draw_shares(Album *album, double total) {
    static const char *const parts[][3] = {
        {"bias2", "bias²: the pattern that it cannot follow", "bias, which a more flexible model would cut"},
        {"variance", "variance: the accidents of its own rows",
         "variance, which more rows or a steadier model would cut"},
        {"noise", "noise: what these columns cannot explain", "noise, which only better columns would cut"}};
    static const Ink inks[] = {INK_SKY, INK_RED, INK_GREY};
    Bars bars = {0};
    size_t largest = 0;
    for (size_t at = 0; at < G_N_ELEMENTS(parts); at++) {
        Bar bar = {parts[at][1], get_number(album->subject, parts[at][0]) / total, inks[at]};
        g_snprintf(bar.figure.text, sizeof bar.figure.text, "%.0f%%", 100 * bar.value);
        bars_add(&bars, bar);
        largest = bar.value > bars.rows[largest].value ? at : largest;
    }
    album_add(album, bars_draw(&bars, album->canvas), "parts", "Bias, variance and noise",
              "The largest part of the squared error of %s, %s, is %s.", get_string(album->subject, "model"),
              bars.rows[largest].figure.text, parts[largest][2]);
}

/* The darts lie on a sunflower spiral, which looks scattered and is the same every time. */
static void draw_board(Album *album, bool biased, bool scattered, bool own) {
    GString *canvas = album->canvas;
    Point centre = {CANVAS_WIDTH * (scattered ? 0.74 : 0.26), 47 + (biased ? BOARD_ROOM : 0)};
    const double reach = 0.235 * CANVAS_WIDTH, golden_angle = 2.39996;
    if (own)
        canvas_box(canvas, (Point){centre.x - reach, centre.y - 45}, (Point){centre.x + reach, centre.y + 62},
                   "wash", INK_BLUE);
    for (int ring = 1; ring <= 3; ring++)
        canvas_circle(canvas, centre, BOARD_RADIUS * ring / 3.0, "thread", INK_GREY);
    for (int dart = 0; dart < DARTS; dart++) {
        double distance = (scattered ? 25 : 8) * sqrt((dart + 0.5) / DARTS), offset = biased ? 18 : 0;
        canvas_circle(canvas,
                      (Point){centre.x + 1.3 * offset + distance * cos(golden_angle * dart),
                              centre.y - offset + distance * sin(golden_angle * dart)},
                      2.2, own ? "solid" : "dot", own ? INK_BLUE : INK_GREY);
    }
    canvas_text(canvas, (Point){centre.x, centre.y + 55}, ALIGN_MIDDLE, 2 * reach, own ? INK_TEXT : INK_GREY,
                phrase(album, "%s bias, %s variance", biased ? "high" : "low", scattered ? "high" : "low"));
}

/* The board follows the verdict. The other part also counts as high from a quarter of the error. */
static void draw_dartboards(Album *album, double total) {
    Json *subject = album->subject;
    bool underfit = says(subject, "verdict", "underfit"), overfit = says(subject, "verdict", "overfit");
    bool biased = underfit || (overfit && get_number(subject, "bias2") > total / 4);
    bool scattered = overfit || (underfit && get_number(subject, "variance") > total / 4);
    if (!underfit && !overfit && !says(subject, "verdict", "balanced"))
        return;
    for (int board = 0; board < 4; board++)
        draw_board(album, board / 2, board % 2, board == 2 * biased + scattered);
    album_add(album, 2 * BOARD_ROOM, "dartboards", "Which kind of miss",
              "Think of each dart as a fit on another sample of rows, and the centre as the truth. %s is on "
              "the shaded "
              "board: beside the best model tried, its fits %s and %s.",
              get_string(subject, "model"), biased ? "aim off centre" : "aim well",
              scattered ? "scatter widely" : "land close together");
}

void draw_parts(Album *album) {
    double total = get_number(album->subject, "squared_error");
    if (!get_json(album->subject, "bias2") || !(total > 0))
        return;
    draw_shares(album, total);
    draw_dartboards(album, total);
}

static void add_forecast(Plot *plot, Json *subject, double rows, double score) {
    size_t count = get_length(subject, "more_data");
    plot_series(plot, MARK_BAND, INK_BLUE, NULL);
    plot_point(plot, rows, score);
    for (size_t at = 0; at < 2 * count; at++) {
        Json *step = get_item(subject, "more_data", at < count ? at : 2 * count - 1 - at);
        if (get_json(step, "interval"))
            plot_point(plot, rows * get_number(step, "times"),
                       get_number(step, at < count ? "interval/0" : "interval/1"));
    }
    plot_series(plot, MARK_DASHED, INK_BLUE, "forecast");
    plot_point(plot, rows, score);
    EACH_ITEM (step, subject, "more_data")
        plot_point(plot, rows * get_number(step, "times"), get_number(step, "validation"));
}

static void draw_learning_curve(Album *album) {
    Json *subject = album->subject, *fourfold = get_json(subject, "more_data/1");
    double rows = NAN, score = get_number(subject, "validation");
    if (!fourfold || isnan(score))
        return;
    Plot plot = {{"rows to learn from", .may_be_logarithmic = true}, {metric_title(album)}};
    plot_cap(&plot, -1 - fabs(score),
             fmax(4 * fmax(fabs(score), get_flag(album->document, "higher_is_better")),
                  get_number(album->document, "constant/validation")));
    for (size_t side = 0; side < 2; side++) {
        plot_series(&plot, MARK_BEADS, side ? INK_BLUE : INK_ORANGE, side ? "new rows" : "rows it has seen");
        EACH_ITEM (level, subject, "learning_curve")
            if (get_json(level, "validation"))
                plot_point(&plot, rows = get_number(level, "rows"),
                           get_number(level, side ? "validation" : "train"));
    }
    add_forecast(&plot, subject, rows, score);
    plot_single(&plot, MARK_LEVEL, INK_GREY, "floor", NAN, get_number(album->document, "floor/estimate"));
    album_add(album, plot_finish(&plot, album->canvas), "learning-curve", "Would more rows help?",
              "%s scores %s now. With four times the rows, expect %s (%s to %s).",
              get_string(subject, "model"), brief_text(score).text,
              get_flag(fourfold, "cannot_tell")
                  ? "anything in a wide range"
                  : phrase(album, "about %s", brief_at(album, fourfold, "validation")),
              brief_at(album, fourfold, "interval/0"), brief_at(album, fourfold, "interval/1"));
}

static void draw_remedies(Album *album) {
    Json *subject = album->subject, *first = get_json(subject, "remedies/0");
    if (!first)
        return;
    Bars bars = {0};
    double now = get_number(subject, "validation");
    bars_add(&bars, (Bar){"as it is", now, INK_GREY, brief_text(now)});
    EACH_ITEM (remedy, subject, "remedies") {
        double score = get_number(remedy, "validation");
        bars_add(&bars, (Bar){get_string(remedy, "change"), score, remedy_at ? INK_BLUE : INK_GREEN,
                              brief_text(score)});
    }
    album_add(album, bars_draw(&bars, album->canvas), "remedies", "Changes that were tried",
              "Each was fitted and scored on new rows (%s). %s gains the most, and scores %s.",
              metric_title(album), get_string(first, "model"), brief_at(album, first, "validation"));
}

void draw_prospects(Album *album) {
    draw_remedies(album);
    draw_learning_curve(album);
}
