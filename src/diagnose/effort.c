#include "diagnose/effort.h"

#include <glib.h>
#include <math.h>

static double effort_factor(Effort effort) {
    return effort == EFFORT_QUICK ? 0.25 : effort == EFFORT_THOROUGH ? 5 : 1;
}

/* The work in a row, against that of a typical table: 20 columns and one output. */
static double row_work(const Dataset *data) {
    return fmax((double)(data->feature_count * dataset_outputs(data)) / 20, 1);
}

size_t effort_repeats(Effort effort, const Dataset *data) {
    const double wanted_rows = 1500, most = effort == EFFORT_THOROUGH ? 20 : 10;
    double repeats = effort_factor(effort) * wanted_rows / ((double)data->rows * sqrt(row_work(data)));
    return (size_t)CLAMP(round(repeats), 1, most);
}

/* A check spends about eight allowances, and aims at two seconds of one core for 1,000 rows and twenty for
 * 50,000. Past that it grows with the rows, as reading them does. */
double effort_allowance(Effort effort, const Dataset *data) {
    double rows = fmax((double)data->rows, 1000);
    double seconds = fmax(0.25 * pow(rows / 1000, 0.55), 2.15 * rows / 50000);
    return 1e9 * seconds * sqrt(row_work(data)) * effort_factor(effort);
}
