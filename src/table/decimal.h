/* The one call into fast_float, which is C++. */
#ifndef TABLE_DECIMAL_H
#define TABLE_DECIMAL_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    double value;    /* correctly rounded, and finite */
    const char *end; /* NULL when the text does not start with a number */
} Decimal;

/* The number at the start of the text, such as -12.5e3, with `mark` before its decimals. */
Decimal decimal_scan(const char *start, const char *end, char mark);

#ifdef __cplusplus
}
#endif

#endif
