#ifndef BASE_SHA256_H
#define BASE_SHA256_H

#include <stddef.h>

typedef struct {
    char hex[65];
} Sha256;

Sha256 sha256_of(const void *bytes, size_t count);

#endif
