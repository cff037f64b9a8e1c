/* Setting the test rows apart. The seed plays no part, so rerunning cannot bring them into an analysis. */
#ifndef SPLIT_SEAL_H
#define SPLIT_SEAL_H

#include "split/order.h"

#define NOTHING_EARLIER_ADVICE                                                                               \
    "shorten --gap or, if the groups all start together, use only one of --group and --time"

/* `share` is NaN for the default: a tenth, once there are ten rows, groups or moments. Under a time order the
 * latest rows are sealed, and those within `gap` before them end up on neither side. */
bool seal_rows(const Ordered *all, double share, double gap, Ordered *open, Ordered *sealed, Arena *arena,
               fl_error *error);

/* Times of day are fractions that round, and a moment exactly `gap` earlier is inside the gap. */
static inline bool is_before_gap(double time, double begins, double gap) {
    return begins - time > gap * (1 + 1e-6);
}

/* Those of `rows` that come more than `gap` before all of `later`. Check the arena afterwards. */
Rows rows_before_gap(Rows rows, Rows later, const double *time, double gap, Arena *arena);

#endif
