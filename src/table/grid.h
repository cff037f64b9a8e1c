/* The rows of the text as one double a cell, column by column. A plain number is parsed on the spot, an empty
 * cell is NaN, and any other cell is a NaN that says where its text lies. */
#ifndef TABLE_GRID_H
#define TABLE_GRID_H

#include <stdint.h>

#include "table/chunks.h"
#include "table/layout.h"

/* What the plain numbers of a column looked like, as their text is not kept. */
enum {
    SEEN_DECIMALS = 1,  /* 1.5: the mark is surely a decimal mark */
    SEEN_THOUSANDS = 2, /* 1.234: it may also part thousands */
    SEEN_CODE = 4,      /* 007 */
};

typedef struct {
    double *cells; /* column i starts at cells + i * stride */
    size_t stride, rows;
    uint32_t *lines;
    uint8_t *seen;
} Grid;

/* Memory that a table keeps comes from `arena`. The file is hashed meanwhile, unless `hash` is NULL. */
bool grid_read(Grid *grid, const Source *source, const Chunks *chunks, const Layout *layout, Sha256 *hash,
               Arena *arena, Notes *notes, fl_error *error);

#define BOX_BITS UINT64_C(0x7ffc000000000000)

/* A quiet NaN that carries a number. Its second bit sets it apart from the NaN of a missing cell. */
static inline double box(size_t contents) {
    uint64_t bits = BOX_BITS | contents;
    double cell = 0;
    memcpy(&cell, &bits, sizeof cell);
    return cell;
}

static inline bool unbox(double cell, size_t *contents) {
    uint64_t bits = 0;
    memcpy(&bits, &cell, sizeof bits);
    *contents = (size_t)(bits & ~BOX_BITS);
    return (bits & BOX_BITS) == BOX_BITS;
}

#endif
