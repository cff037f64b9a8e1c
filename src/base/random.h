/* Counter-based random streams (Philox): what a job draws depends on its key, never on its thread. */
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key[2], counter, drawn[4];
    unsigned left;
} Random;

Random random_stream(uint64_t key, uint64_t stream);
uint64_t random_bits(Random *random);
double random_uniform(Random *random); /* in [0, 1) */
double random_normal(Random *random);
uint32_t random_below(Random *random, uint32_t limit);
void random_shuffle(Random *random, uint32_t *items, size_t count);

/* A key derived from two others, through the finaliser of SplitMix64 (Steele, Lea and Flood 2014). */
static inline uint64_t key_mix(uint64_t key, uint64_t salt) {
    uint64_t bits = key ^ ((salt + 1) * 0x9e3779b97f4a7c15U);
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

#endif
