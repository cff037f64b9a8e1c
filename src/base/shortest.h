/* A C face on Dragonbox, which is some thirty times faster than trying printf at several precisions. */
#ifndef BASE_SHORTEST_H
#define BASE_SHORTEST_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The fewest digits such that digits * 10^exponent reads back as `value`, which is finite and above 0. */
uint64_t shortest_digits(double value, int *exponent);

#ifdef __cplusplus
}
#endif

#endif
