/* Ties that a table seems to have. Whether one matters is measured afterwards. */
#ifndef AUDIT_SUSPECTS_H
#define AUDIT_SUSPECTS_H

#include "audit/audit.h"

enum { MOST_SUSPECTS = 6 };

typedef struct {
    Tie ties[MOST_SUSPECTS];
    size_t count;
} Suspects;

static inline void suspects_add(Suspects *suspects, Tie tie) {
    if (suspects->count < MOST_SUSPECTS)
        suspects->ties[suspects->count++] = tie;
}

/* Whether so many rows have each of this row's values that its twins are no surprise, as with third-class men
 * who paid the usual fare. The bar is low because columns go together, which makes twins likelier than this
 * product. */
bool is_commonplace(const Dataset *data, Rows all, uint32_t row);

/* Copied or nearly copied rows. */
bool suspect_copies(const Audit *audit, Suspects *suspects, fl_error *error);

/* Columns that look like a subject, and dates. */
bool suspect_columns(const Audit *audit, Suspects *suspects, fl_error *error);

#endif
