#include "table/decimal.h"

#include <cmath>
#include <fast_float/fast_float.h>

/* The sign is taken here without a branch, which a processor would guess wrong for every other number. */
[[gnu::flatten]] Decimal decimal_scan(const char *start, const char *end, char mark) {
    static constexpr double signs[] = {1, -1};
    bool negative = start < end && *start == '-';
    start += negative;
    if (start >= end || *start == '-')
        return {0, nullptr};
    double value = 0;
    fast_float::parse_options options(fast_float::chars_format::general, mark);
    fast_float::from_chars_result result = fast_float::from_chars_advanced(start, end, value, options);
    return {signs[negative] * value, result.ec == std::errc() && std::isfinite(value) ? result.ptr : nullptr};
}
