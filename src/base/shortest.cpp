#include "base/shortest.h"

#include <dragonbox/dragonbox.h>

uint64_t shortest_digits(double value, int *exponent) {
    auto decimal = jkj::dragonbox::to_decimal(value, jkj::dragonbox::policy::sign::ignore);
    *exponent = decimal.exponent;
    return decimal.significand;
}
