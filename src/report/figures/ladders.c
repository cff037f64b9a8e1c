/* Each ladder rung by rung, the families side by side, and coefficients along a penalty. */
#include <math.h>
#include <string.h>

#include "report/figures/album.h"

enum { MOST_LADDERS = 10, NAMED_TERMS = 5 };

/* The option that differs between the first and last rungs; "" if none does. */
static const char *varied_option(Album *album, Json *rungs) {
    g_auto(GStrv) first = g_strsplit_set(get_string(rungs, "0/model"), ":,", 0);
    g_auto(GStrv) last =
        g_strsplit_set(get_string(get_item(rungs, "", get_length(rungs, "") - 1), "model"), ":,", 0);
    for (size_t side = 0; side < 2; side++)
        for (char **option = side ? last : first; *option; option++)
            if (!g_strv_contains((const char *const *)(side ? first : last), *option))
                return phrase(album, "%.*s", (int)strcspn(*option, "="), *option);
    return "";
}

static Axis rung_axis(Album *album, Json *rungs) {
    Axis axis = {varied_option(album, rungs), .name_count = get_length(rungs, "")};
    axis.names = g_new0(const char *, axis.name_count);
    g_ptr_array_add(album->scraps, axis.names);
    const char *start = phrase(album, "%s=", axis.title);
    EACH_ITEM (rung, rungs, "") {
        g_auto(GStrv) options = g_strsplit_set(get_string(rung, "model"), ":,", 0);
        axis.names[rung_at] = "default";
        for (char **option = options; *option; option++)
            if (g_str_has_prefix(*option, start))
                axis.names[rung_at] = phrase(album, "%s", *option + strlen(start));
    }
    return axis;
}

static Json *rung_named(Json *rungs, const char *model, double *position) {
    *position = NAN;
    EACH_ITEM (rung, rungs, "")
        if (says(rung, "model", model)) {
            *position = (double)rung_at;
            return rung;
        }
    return NULL;
}

/* Returns how many rungs have that verdict. */
static size_t add_zone(Plot *plot, Json *rungs, const char *verdict, Ink ink) {
    size_t count = 0;
    plot_series(plot, MARK_ZONES, ink, verdict);
    EACH_ITEM (rung, rungs, "") {
        if (!says(rung, "verdict", verdict))
            continue;
        count++;
        if (rung_at == 0 || !says(get_item(rungs, "", rung_at - 1), "verdict", verdict))
            plot_point(plot, (double)rung_at - 0.5, NAN);
        if (!says(get_item(rungs, "", rung_at + 1), "verdict", verdict))
            plot_point(plot, (double)rung_at + 0.5, NAN);
    }
    return count;
}

static void add_band(Plot *plot, Json *intervals) {
    size_t count = get_length(intervals, "");
    plot_series(plot, MARK_BAND, INK_BLUE, NULL);
    for (size_t step = 0; step < 2 * count; step++) {
        size_t at = step < count ? step : 2 * count - 1 - step;
        if (get_item(intervals, "", at))
            plot_point(plot, (double)at, get_number(get_item(intervals, "", at), step < count ? "0" : "1"));
    }
}

static void add_scores(Plot *plot, Json *rungs, const char *key, Ink ink, const char *name) {
    plot_series(plot, MARK_BEADS, ink, name);
    EACH_ITEM (rung, rungs, "")
        if (get_json(rung, key))
            plot_point(plot, (double)rung_at, get_number(rung, key));
}

/* A rung far worse than ignoring the columns has exploded, and is left off the scale. */
static void cap_scores(Plot *plot, Album *album, Json *best) {
    double constant = get_number(album->document, "constant/validation"),
           own = get_number(best, "validation");
    if (get_flag(album->document, "higher_is_better"))
        plot_cap(plot, fmin(-0.5, own - 0.5), INFINITY);
    else
        plot_cap(plot, -INFINITY, fmax(1.5 * constant, 2.5 * own));
}

static const char *ladder_caption(Album *album, const Plot *plot, Json *rungs, Json *best, size_t underfit,
                                  size_t overfit) {
    if (!best)
        return "No rung was scored on new rows, so this shows only how closely each follows its own.";
    size_t beyond = 0;
    EACH_ITEM (rung, rungs, "")
        beyond += plot->capped && (get_number(rung, "validation") > plot->most ||
                                   get_number(rung, "validation") < plot->least);
    size_t count = get_length(rungs, "");
    const char *zones =
        underfit == count  ? "Every setting is too rigid for this data."
        : overfit == count ? "Every setting is too flexible for this data."
                           : phrase(album, "Of %zu settings, %s %s too rigid and %s too flexible.", count,
                                    underfit ? count_text(underfit).text : "none",
                                    underfit > 1 ? "are" : "is", overfit ? count_text(overfit).text : "none");
    return phrase(album, "%s does best here, with %s on new rows and %s on its own. %s%s",
                  get_string(best, "model"), brief_at(album, best, "validation"),
                  brief_at(album, best, "train"), zones,
                  beyond ? phrase(album, " The chart cuts off %zu far worse than the rest.", beyond) : "");
}

static void draw_ladder(Album *album, Json *ladder, size_t index) {
    Json *document = album->document, *rungs = get_json(ladder, "rungs");
    const char *family = get_string(ladder, "family");
    double at = NAN;
    Json *best = rung_named(rungs, get_string(ladder, "best"), &at);
    Plot plot = {rung_axis(album, rungs), {metric_title(album)}};
    cap_scores(&plot, album, best);
    size_t underfit = add_zone(&plot, rungs, "underfit", INK_SKY),
           overfit = add_zone(&plot, rungs, "overfit", INK_RED);
    add_band(&plot, get_item(document, "pictures/intervals", index));
    plot_single(&plot, MARK_LEVEL, INK_GREY, "floor", NAN, get_number(document, "floor/estimate"));
    add_scores(&plot, rungs, "train", INK_ORANGE, "rows it has seen");
    add_scores(&plot, rungs, "validation", INK_BLUE, "new rows (90% band)");
    Json *pick = rung_named(rungs, get_string(document, "pick/model"), &at);
    plot_single(&plot, MARK_RING, INK_GREEN, "the pick", at, get_number(pick, "validation"));
    Json *own = rung_named(rungs, get_string(album->subject, "model"), &at);
    if (own != pick)
        plot_single(&plot, MARK_RING, INK_TEXT, "your model", at, get_number(own, "validation"));
    const char *caption = ladder_caption(album, &plot, rungs, best, underfit, overfit);
    album_add(album, plot_finish(&plot, album->canvas), phrase(album, "ladder-%zu-%s", index + 1, family),
              phrase(album, "The %s ladder", family), "%s", caption);
}

static void draw_families(Album *album) {
    Json *document = album->document;
    const char *pick = get_string(document, "pick/model");
    Bars bars = {.intervals = true};
    EACH_ITEM (ladder, document, "ladders") {
        double at = 0;
        Json *rung = rung_named(get_json(ladder, "rungs"), pick, &at);
        if (!rung && says(ladder, "origin", "remedy"))
            continue;
        rung = rung ? rung : rung_named(get_json(ladder, "rungs"), get_string(ladder, "best"), &at);
        Json *interval =
            rung ? get_item(get_item(document, "pictures/intervals", ladder_at), "", (size_t)at) : NULL;
        const char *model = get_string(rung, "model");
        bool is_pick = says(rung, "model", pick), is_own = says(album->subject, "model", model);
        double score = get_number(rung, "validation");
        bars_add(&bars, (Bar){phrase(album, "%s%s", model,
                                     is_pick  ? " (the pick)"
                                     : is_own ? " (yours)"
                                              : ""),
                              score,
                              is_pick  ? INK_GREEN
                              : is_own ? INK_ORANGE
                                       : INK_BLUE,
                              brief_text(score), get_number(interval, "0"), get_number(interval, "1")});
    }
    if (bars.count > 1)
        album_add(
            album, bars_draw(&bars, album->canvas), "families", "The best of each kind of model",
            "Scores on new rows (%s), with 90%% intervals. The pick, %s, scores %s: it is the simplest of %s "
            "models that is not clearly beaten.",
            metric_title(album), pick, brief_at(album, document, "pick/validation"),
            count_text(get_count(document, "pick/candidates")).text);
}

static bool leads(Album *album, Json *ladder) {
    const char *start = phrase(album, "%s:", get_string(ladder, "family"));
    return says(ladder, "origin", "user") || g_str_has_prefix(get_string(album->subject, "model"), start) ||
           g_str_has_prefix(get_string(album->document, "pick/model"), start);
}

void draw_ladders(Album *album) {
    size_t drawn = 0;
    if (says(album->document, "command", "train"))
        return;
    draw_families(album);
    for (int leading = 1; leading >= 0; leading--)
        EACH_ITEM (ladder, album->document, "ladders")
            if (leads(album, ladder) == leading && get_length(ladder, "rungs") > 1 &&
                !says(ladder, "origin", "remedy") && drawn++ < MOST_LADDERS)
                draw_ladder(album, ladder, ladder_at);
}

void draw_shrinkage(Album *album) {
    Json *path = get_json(album->document, "pictures/shrinkage");
    if (!path)
        return;
    Json *rungs = get_json(get_item(album->document, "ladders", get_count(path, "ladder")), "rungs");
    Plot plot = {rung_axis(album, rungs), {"effect of a standard deviation, or of a category"}};
    EACH_ITEM (term, path, "terms") {
        bool named = term_at < NAMED_TERMS;
        plot_series(&plot, named ? MARK_LINE : MARK_THREAD, named ? (Ink)term_at : INK_GREY,
                    named ? get_string(term, "term") : NULL);
        EACH_ITEM (effect, term, "effects")
            plot_point(&plot, (double)effect_at, get_number(effect, ""));
    }
    double at = NAN;
    rung_named(rungs, get_string(album->document, "pick/model"), &at);
    plot_single(&plot, MARK_MOMENT, INK_TEXT, "the pick", at, NAN);
    album_add(
        album, plot_finish(&plot, album->canvas), "shrinkage", "Coefficients under the penalty",
        "A larger lambda pulls the coefficients towards zero. Along the way, %s has the largest effect.",
        get_string(path, "terms/0/term"));
}
