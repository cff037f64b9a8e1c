/* A classifier's decisions: its confusions, its probabilities, and the cost of each threshold. */
#include <math.h>

#include "report/figures/album.h"

enum { MOST_CLASSES = 10, NAME_ROOM = 84, CELL_HEIGHT = 28, MATRIX_TOP = 40 };

static const char *class_name(Json *decisions, size_t class) {
    return get_string(get_item(decisions, "classes", class), "class");
}

static double confused(Json *decisions, size_t actual, size_t decided) {
    return number_at(get_item(decisions, "confusion", actual), "", decided);
}

static double row_total(Json *decisions, size_t actual) {
    double total = 0;
    EACH_ITEM (cell, get_item(decisions, "confusion", actual), "")
        total += get_number(cell, "");
    return total;
}

static void draw_confusion_row(Album *album, Json *decisions, size_t actual, size_t classes) {
    GString *canvas = album->canvas;
    double left = CANVAS_MARGIN + NAME_ROOM + 6,
           width = (CANVAS_WIDTH - CANVAS_MARGIN - left) / (double)classes;
    double top = MATRIX_TOP + CELL_HEIGHT * (double)actual, total = row_total(decisions, actual);
    canvas_text(canvas, (Point){left - 6, top + 17}, ALIGN_END, NAME_ROOM, INK_TEXT,
                class_name(decisions, actual));
    canvas_text(canvas, (Point){left + width * ((double)actual + 0.5), MATRIX_TOP - 7}, ALIGN_MIDDLE,
                width - 3, INK_TEXT, class_name(decisions, actual));
    for (size_t decided = 0; total > 0 && decided < classes; decided++) {
        double percent = 100 * confused(decisions, actual, decided) / total,
               x = left + width * (double)decided;
        canvas_box(canvas, (Point){x + 1, top + 1}, (Point){x + width - 1, top + CELL_HEIGHT - 1},
                   percent >= 10 ? "band" : "wash",
                   percent < 0.5       ? INK_GREY
                   : actual == decided ? INK_BLUE
                                       : INK_RED);
        if (percent >= 0.5)
            canvas_text(canvas, (Point){x + width / 2, top + 18}, ALIGN_MIDDLE, width, INK_TEXT,
                        phrase(album, "%.0f%s", percent, classes <= 6 ? "%" : ""));
    }
}

static void draw_confusion(Album *album, Json *decisions) {
    size_t classes = get_length(decisions, "confusion"), worst = 0, taken_for = 0;
    double most = 0;
    if (classes == 0 || classes > MOST_CLASSES)
        return;
    canvas_text(album->canvas, (Point){CANVAS_MARGIN + NAME_ROOM, MATRIX_TOP - 7}, ALIGN_END, NAME_ROOM,
                INK_GREY, "really");
    canvas_text(album->canvas, (Point){(CANVAS_WIDTH + NAME_ROOM) / 2.0, 14}, ALIGN_MIDDLE, NAME_ROOM,
                INK_GREY, "taken for");
    for (size_t actual = 0; actual < classes; actual++) {
        draw_confusion_row(album, decisions, actual, classes);
        for (size_t decided = 0; decided < classes; decided++) {
            double share = confused(decisions, actual, decided) / row_total(decisions, actual);
            if (decided != actual && share > most) {
                most = share;
                worst = actual;
                taken_for = decided;
            }
        }
    }
    album_add(album, MATRIX_TOP + CELL_HEIGHT * (double)classes + 4, "confusion", "What is taken for what",
              "What %s decides, as a percentage of each class's held-out rows. %s",
              get_string(decisions, "model"),
              most > 0 ? phrase(album, "Its worst habit: %s%% of '%s' is taken for '%s'.",
                                trimmed_text(100 * most, 2).text, class_name(decisions, worst),
                                class_name(decisions, taken_for))
                       : "It makes no mistake on them.");
}

static void draw_calibration(Album *album, Json *decisions) {
    Json *fullest = NULL;
    Plot plot = {{get_length(decisions, "classes") == 2
                      ? phrase(album, "chance given to '%s' (%%)", class_name(decisions, 1))
                      : "chance given to its choice (%)"},
                 {"how often that came true (%)"}};
    plot_series(&plot, MARK_DASHED, INK_GREY, "honest chances");
    plot_point(&plot, 0, 0);
    plot_point(&plot, 100, 100);
    plot_series(&plot, MARK_BEADS, INK_BLUE, get_string(decisions, "model"));
    EACH_ITEM (bin, decisions, "calibration/bins") {
        plot_point(&plot, 100 * get_number(bin, "predicted"), 100 * get_number(bin, "observed"));
        fullest = get_number(bin, "rows") <= get_number(fullest, "rows") ? fullest : bin;
    }
    double height = plot_finish(&plot, album->canvas);
    album_add(album, fullest ? height : 0, "calibration", "Can its chances be believed?",
              "Most often it says about %.0f%%, and that comes true %.0f%% of the time. Overall, its chances "
              "are %s.",
              100 * get_number(fullest, "predicted"), 100 * get_number(fullest, "observed"),
              get_string(decisions, "calibration/verdict"));
}

static void draw_thresholds(Album *album, Json *decisions) {
    Json *cheapest = NULL;
    const char *unit = get_json(decisions, "costs") ? "cost a row" : "mistakes a row";
    Plot plot = {{phrase(album, "says '%s' above this chance", class_name(decisions, 1))}, {unit}};
    plot_series(&plot, MARK_LINE, INK_BLUE, NULL);
    EACH_ITEM (point, album->document, "pictures/thresholds") {
        plot_point(&plot, get_number(point, "0"), get_number(point, "1"));
        cheapest = get_number(point, "1") >= get_number(cheapest, "1") ? cheapest : point;
    }
    plot_single(&plot, MARK_MOMENT, INK_GREEN, "the threshold in use", get_number(decisions, "threshold"),
                NAN);
    album_add(album, plot_finish(&plot, album->canvas), "thresholds", "Where to draw the line",
              "The threshold in use is %s. With hindsight these held-out rows do best near %s, where the %s "
              "come%s to %s.",
              brief_at(album, decisions, "threshold"), brief_at(album, cheapest, "0"), unit,
              get_json(decisions, "costs") ? "s" : "", brief_at(album, cheapest, "1"));
}

void draw_decisions(Album *album) {
    Json *decisions = get_json(album->document, "decisions");
    draw_confusion(album, decisions);
    draw_calibration(album, decisions);
    draw_thresholds(album, decisions);
}
