/* The widths of a network's hidden layers, such as 64x32, packed into one option value. The code of a single
 * layer is its width, so that lists and ranges of widths need nothing special. */
#ifndef FAMILY_WIDTHS_H
#define FAMILY_WIDTHS_H

#include "base/error.h"

enum { MOST_HIDDEN_LAYERS = 32, WIDEST_LAYER = 8192, WIDTHS_BITS = 48 };

/* The code of `depth` layers of one width. */
#define EQUAL_WIDTHS(depth, width) (((depth)-1) * (double)(1ULL << WIDTHS_BITS) + (width))

typedef struct {
    size_t depth;
    size_t width[MOST_HIDDEN_LAYERS];
} Widths;

Widths widths_unpack(double code);
bool widths_parse(const char *text, double *code, fl_error *error);
void widths_append(GString *text, double code);

/* By the number of weights, for a table of typical width. */
bool widths_are_smaller(double left, double right);

#endif
