#include "split/choose.h"

#include <math.h>

double choice_count(size_t many, size_t some) {
    if (some > many)
        return 0;
    size_t steps = some < many - some ? some : many - some;
    double count = 1;
    for (size_t step = 1; step <= steps && isfinite(count); step++)
        count = round(count * (double)(many - steps + step) / (double)step);
    return count;
}

void choice_at(size_t many, size_t some, size_t rank, uint32_t *chosen) {
    double left = (double)rank;
    for (uint32_t candidate = 0; some > 0; candidate++) {
        double with_candidate = choice_count(many - candidate - 1, some - 1);
        if (left < with_candidate) {
            *chosen++ = candidate;
            some--;
        } else {
            left -= with_candidate;
        }
    }
}
