/* Failures are values: a function that can fail returns false or NULL and explains in an fl_error. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <glib.h>
#include <stdbool.h>

#include "fitladder.h"

void error_set(fl_error *error, fl_status status, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Both are false, for `return fail(...)`. A macro lets static analysis see that. */
#define fail(error, ...) (error_set((error), FL_BAD_INPUT, __VA_ARGS__), false)

static inline bool fail_memory(fl_error *error) {
    error_set(error, FL_NO_MEMORY, "out of memory; try fewer --threads, fewer columns or fewer rows");
    return false;
}

#endif
