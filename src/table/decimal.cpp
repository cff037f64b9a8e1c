#include "table/decimal.h"

#include <cmath>
#include <fast_float/fast_float.h>

Decimal decimal_scan(const char *start, const char *end, char mark) {
    double value = 0;
    fast_float::parse_options options(fast_float::chars_format::general, mark);
    fast_float::from_chars_result result = fast_float::from_chars_advanced(start, end, value, options);
    return {value, result.ec == std::errc() && std::isfinite(value) ? result.ptr : nullptr};
}
