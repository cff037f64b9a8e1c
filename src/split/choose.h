/* Counting and listing the ways to choose some of many. */
#ifndef SPLIT_CHOOSE_H
#define SPLIT_CHOOSE_H

#include <stddef.h>
#include <stdint.h>

/* Exact up to about 10^12, and infinite far past that. */
double choice_count(size_t many, size_t some);

/* Writes choice number `rank`, in dictionary order, as `some` ascending numbers under `many`. */
void choice_at(size_t many, size_t some, size_t rank, uint32_t *chosen);

#endif
