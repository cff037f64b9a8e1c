#include "base/random.h"

#include <Random123/philox.h>
#include <math.h>
#include <string.h>

Random random_stream(uint64_t key, uint64_t stream) {
    return (Random){.key = {key, stream}};
}

uint64_t random_bits(Random *random) {
    if (random->left == 0) {
        philox4x64_ctr_t counter = {{random->counter++}};
        philox4x64_key_t key = {{random->key[0], random->key[1]}};
        philox4x64_ctr_t block = philox4x64(counter, key);
        memcpy(random->drawn, block.v, sizeof random->drawn);
        random->left = 4;
    }
    return random->drawn[--random->left];
}

double random_uniform(Random *random) {
    return (double)(random_bits(random) >> 11) * 0x1p-53;
}

/* Box and Muller 1958. */
double random_normal(Random *random) {
    double radius = sqrt(-2 * log(1 - random_uniform(random)));
    return radius * cos(2 * M_PI * random_uniform(random));
}

uint32_t random_below(Random *random, uint32_t limit) {
    return (uint32_t)(((__uint128_t)random_bits(random) * limit) >> 64);
}

void random_shuffle(Random *random, uint32_t *items, size_t count) {
    for (size_t left = count; left > 1; left--) {
        uint32_t chosen = random_below(random, (uint32_t)left), item = items[chosen];
        items[chosen] = items[left - 1];
        items[left - 1] = item;
    }
}
