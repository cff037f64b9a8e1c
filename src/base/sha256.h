#ifndef BASE_SHA256_H
#define BASE_SHA256_H

#include <stddef.h>

typedef struct {
    char hex[65];
} Sha256;

typedef struct {
    const void *bytes;
    size_t count;
} Piece;

Sha256 sha256_of(const void *bytes, size_t count);
Sha256 sha256_of_pieces(const Piece *pieces, size_t count); /* of one after another */

#endif
