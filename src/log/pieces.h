/* One logged series with its steps, cut wherever the counter starts again. */
#ifndef LOG_PIECES_H
#define LOG_PIECES_H

#include "log/choose.h"

typedef struct {
    double *steps, *values;
    uint32_t *positions; /* of each point in its track */
    size_t count;
} Points;

typedef struct {
    size_t first, count, rewinds;
} LogPiece;

typedef struct {
    const Track *track;
    Points all;
    LogPiece *pieces;
    size_t count;
} LogPieces;

/* False when memory runs out. An empty sum gives no pieces. */
bool pieces_cut(LogPieces *pieces, const Logbook *book, const Track *counter, const Sum *sum, Arena *arena);

Points piece_points(const LogPieces *pieces, size_t index);

#endif
