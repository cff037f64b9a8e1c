/* The target among the inputs: a copy in any unit, a relabelling, or a plain sum of columns. */
#include <cblas.h>
#include <math.h>

#include "audit/audit.h"
#include "base/sort.h"

/* On fewer rows an exact relation may be a coincidence, or the very lesson of a small example. */
enum { FEWEST_ROWS = 20, SAMPLED_ROWS = 256, MOST_TERMS = 16, WIDE_TABLE = 1000, ROWS_A_LABEL = 3 };
static const double EXACT = 1e-4; /* of the target's spread: room for rounding in the last printed digit */

typedef struct {
    size_t feature[MOST_TERMS], count;
    double factor[MOST_TERMS];
    const char *kind;
    bool may_be_a_law; /* a straight line with an odd slope or an offset, as in a noise-free example */
} Relation;

/* Whether equal values of `from` always go with equal values of `to`. Counts the values of `from`. */
static bool determines(const double *from, const double *to, Rows rows, size_t *values, Arena *arena) {
    uint64_t *keys = ARENA_NEW(arena, uint64_t, rows.count);
    uint32_t *order = arena_copy(arena, rows.index, rows.count, sizeof *order);
    for (size_t at = 0; !arena->failed && at < rows.count; at++)
        keys[at] = sort_key(from[order[at]]);
    if (arena->failed || !sort_by_key(keys, order, rows.count, &(fl_error){0}))
        return false;
    *values = 1;
    for (size_t at = 1; at < rows.count; at++) {
        if (keys[at] == keys[at - 1] && !same_value(to[order[at]], to[order[at - 1]]))
            return false;
        *values += keys[at] != keys[at - 1];
    }
    return true;
}

/* Any two columns whose values never repeat pair up one to one, so the labels have to repeat. */
static bool relabels(const double *column, const double *target, Rows rows, size_t rows_a_label) {
    g_auto(Arena) arena = {0};
    size_t values = 0;
    return determines(target, column, rows, &values, &arena) &&
           determines(column, target, rows, &values, &arena) && values > 1 && values < rows.count &&
           values * rows_a_label <= rows.count;
}

static double cell_or_zero(const Feature *feature, uint32_t row) {
    return isnan(feature->values[row]) ? 0 : feature->values[row];
}

static void centre(double *values, size_t count) {
    double mean = 0;
    for (size_t at = 0; at < count; at++)
        mean += values[at] / (double)count;
    for (size_t at = 0; at < count; at++)
        values[at] -= mean;
}

/* Forward selection by Gram-Schmidt: the centred columns, each less its part along those chosen so far. */
typedef struct {
    int rows;
    double *columns, *sizes, *residual;
    double
        *along; /* [step][feature], and the target's last: what that step took out, in units of its column */
} Pursuit;

static size_t most_helpful(const Pursuit *pursuit, size_t features) {
    size_t best = features;
    double best_gain = 0;
    for (size_t feature = 0; feature < features; feature++) {
        const double *column = pursuit->columns + feature * (size_t)pursuit->rows;
        double size = sqrt(cblas_ddot(pursuit->rows, column, 1, column, 1));
        double gain = size > 1e-9 * pursuit->sizes[feature]
                          ? fabs(cblas_ddot(pursuit->rows, column, 1, pursuit->residual, 1)) / size
                          : 0;
        if (gain > best_gain && isfinite(gain)) {
            best_gain = gain;
            best = feature;
        }
    }
    return best;
}

static void take_out(Pursuit *pursuit, size_t features, size_t chosen, size_t step) {
    int rows = pursuit->rows;
    double *direction = pursuit->columns + chosen * (size_t)rows,
           squares = cblas_ddot(rows, direction, 1, direction, 1);
    for (size_t feature = 0; feature <= features; feature++) {
        double *column = pursuit->columns + feature * (size_t)rows;
        double share = pursuit->along[step * (features + 1) + feature] =
            cblas_ddot(rows, direction, 1, column, 1) / squares;
        if (feature != chosen)
            cblas_daxpy(rows, -share, direction, 1, column, 1);
    }
    memset(direction, 0, (size_t)rows * sizeof *direction);
}

/* Finds factors that give the target exactly on the sample, if a few columns can. */
static bool find_exact_fit(Relation *relation, const Dataset *data, Rows sample, Arena *arena) {
    size_t features = data->feature_count, rows = sample.count;
    Pursuit pursuit = {(int)rows, ARENA_ZEROED(arena, double, (features + 1) * rows),
                       ARENA_NEW(arena, double, features + 1), NULL,
                       ARENA_NEW(arena, double, MOST_TERMS *(features + 1))};
    if (arena->failed)
        return false;
    for (size_t feature = 0; feature <= features; feature++) {
        double *column = pursuit.residual = pursuit.columns + feature * rows;
        for (size_t at = 0; at < rows && (feature == features || !data->features[feature].levels); at++)
            column[at] = feature == features ? data->target[sample.index[at]]
                                             : cell_or_zero(&data->features[feature], sample.index[at]);
        centre(column, rows);
        pursuit.sizes[feature] = cblas_dnrm2((int)rows, column, 1);
    }
    /* Each step is a pass over every column, so a wide table gets fewer. */
    size_t most_terms = MIN(features > WIDE_TABLE ? 3 : (size_t)MOST_TERMS, rows / 4);
    for (relation->count = 0; cblas_dnrm2((int)rows, pursuit.residual, 1) > EXACT * pursuit.sizes[features];
         relation->count++) {
        size_t chosen = relation->count < most_terms ? most_helpful(&pursuit, features) : features;
        if (chosen == features)
            return false;
        take_out(&pursuit, features, relation->feature[relation->count] = chosen, relation->count);
    }
    for (size_t step = relation->count; step-- > 0;) {
        const double *along = pursuit.along + step * (features + 1);
        relation->factor[step] = along[features];
        for (size_t later = step + 1; later < relation->count; later++)
            relation->factor[step] -= along[relation->feature[later]] * relation->factor[later];
    }
    /* A column that was chosen on the way may turn out not to be needed. */
    size_t needed = 0;
    for (size_t step = 0; step < relation->count; step++)
        if (fabs(relation->factor[step]) * pursuit.sizes[relation->feature[step]] >
            10 * EXACT * pursuit.sizes[features]) {
            relation->feature[needed] = relation->feature[step];
            relation->factor[needed++] = relation->factor[step];
        }
    return (relation->count = needed) > 0;
}

/* Half the range of the middle rows, which one wild value cannot stretch. */
static double typical_spread(const double *target, Rows sample) {
    double values[SAMPLED_ROWS];
    for (size_t at = 0; at < sample.count; at++)
        values[at] = target[sample.index[at]];
    sort_doubles(values, sample.count);
    double middle = values[sample.count - 1 - sample.count / 10] - values[sample.count / 10];
    return (middle > 0 ? middle : values[sample.count - 1] - values[0]) / 2;
}

static double left_over(const Relation *relation, const Dataset *data, uint32_t row, bool *has_blank) {
    double left = data->target[row];
    for (size_t term = 0; term < relation->count; term++) {
        const Feature *feature = &data->features[relation->feature[term]];
        left -= relation->factor[term] * cell_or_zero(feature, row);
        *has_blank |= isnan(feature->values[row]) != 0;
    }
    return left;
}

/* Any other weighted sum is a law worth learning, not a giveaway. Every row must agree, bar those with a
 * blank. */
static bool is_copy_or_plain_sum(Relation *relation, const Dataset *data, Rows rows, Rows sample) {
    for (size_t term = 0; relation->count > 1 && term < relation->count; term++) {
        if (fabs(fabs(relation->factor[term]) - 1) > 0.01)
            return false;
        relation->factor[term] = copysign(1, relation->factor[term]);
    }
    double room = 10 * EXACT * typical_spread(data->target, sample),
           powers_of_ten = log10(fabs(relation->factor[0]));
    double offset = left_over(relation, data, sample.index[0], &(bool){false});
    size_t blanks = 0;
    for (const uint32_t *row = rows.index; row < rows.index + rows.count; row++) {
        bool has_blank = false, agrees = fabs(left_over(relation, data, *row, &has_blank) - offset) <= room;
        if (!agrees && (!has_blank || 2 * ++blanks > rows.count))
            return false;
    }
    relation->may_be_a_law = fabs(offset) > room || fabs(powers_of_ten - round(powers_of_ten)) > EXACT;
    relation->kind = relation->count > 1 ? "sum" : "copy";
    return true;
}

/* Drops the rows with a blank in each column in turn, for as long as half the sample is left. */
static Rows without_blanks(const Dataset *data, Rows sample, Arena *arena) {
    uint32_t *kept = arena_copy(arena, sample.index, sample.count, sizeof *kept);
    size_t count = sample.count;
    for (const Feature *feature = data->features; kept && feature < data->features + data->feature_count;
         feature++) {
        size_t full = 0;
        for (size_t at = 0; at < count; at++)
            full += isnan(feature->values[kept[at]]) ? 0 : 1;
        if (feature->levels || 2 * full < sample.count)
            continue;
        for (size_t at = 0, next = 0; at < count; at++)
            if (!isnan(feature->values[kept[at]]))
                kept[next++] = kept[at];
        count = full;
    }
    return kept ? (Rows){kept, count} : sample;
}

static bool find_relation(Relation *relation, const Dataset *data, Rows rows, Arena *arena) {
    Rows sample = without_blanks(data, rows_thinned(rows, SAMPLED_ROWS, arena), arena);
    if (!arena->failed && !data->classes && find_exact_fit(relation, data, sample, arena) &&
        is_copy_or_plain_sum(relation, data, rows, sample))
        return true;
    bool target_repeats = !arena->failed && relabels(data->target, data->target, sample, 1);
    for (size_t feature = 0; target_repeats && feature < data->feature_count; feature++) {
        *relation = (Relation){.feature = {feature}, .count = 1, .kind = "relabelling"};
        if (relabels(data->features[feature].values, data->target, sample, 1) &&
            relabels(data->features[feature].values, data->target, rows, ROWS_A_LABEL))
            return true;
    }
    return false;
}

static void report(const Audit *audit, const Dataset *data, const Relation *relation, bool left_out) {
    g_autoptr(GString) text = g_string_new(NULL);
    const char *target = audit->schema->target.column, *them = relation->count > 1 ? "them" : "it";
    for (size_t term = 0; term < relation->count; term++)
        g_string_append_printf(text, "%s'%s'",
                               relation->count > 1 && relation->factor[term] < 0 ? " - "
                               : term                                            ? " + "
                                                                                 : "",
                               data->features[relation->feature[term]].name);
    g_string_append_printf(text,
                           relation->may_be_a_law ? " gives the target '%s' exactly"
                           : relation->count > 1  ? " is exactly the target '%s'"
                                                  : " is the target '%s' under another name",
                           target);
    Finding *finding =
        findings_add_first(audit->findings, "target-in-features",
                           left_out ? "%s. A model would only read the answer off, so the whole analysis "
                                      "goes without %s; --features puts %s back."
                                    : "%s. The scores only show that a model can read the answer off %s; if "
                                      "new rows will not have that, --ignore %s.",
                           g_strchug(text->str), them, them);
    Json *evidence = finding_evidence(finding), *columns = put_array(evidence, "columns");
    for (size_t term = 0; term < relation->count; term++)
        put_string(columns, NULL, data->features[relation->feature[term]].name);
    put_string(evidence, "relation", relation->kind);
    put_flag(evidence, "left_out", left_out);
}

bool audit_giveaways(const Audit *audit, bool keep, fl_error *error) {
    for (bool searching = audit->open.count >= FEWEST_ROWS; searching;) {
        g_auto(Arena) arena = {0};
        Dataset data = audit_view(audit, &arena);
        Relation relation;
        searching = !arena.failed && find_relation(&relation, &data, audit->open, &arena);
        if (arena.failed)
            return fail_memory(error);
        if (!searching)
            break;
        bool named_alike = strlen(audit->schema->target.column) > 2 &&
                           strcasestr(data.features[relation.feature[0]].name, audit->schema->target.column);
        searching = !keep && relation.count < data.feature_count && (!relation.may_be_a_law || named_alike);
        report(audit, &data, &relation, searching);
        for (size_t term = 0; searching && term < relation.count; term++)
            schema_remove(audit->schema, data.features[relation.feature[term]].name);
    }
    return true;
}
