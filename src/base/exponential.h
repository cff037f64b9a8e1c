/* exp and log of whole arrays, in place, within two units of the last digit and several times libm's speed.
 */
#ifndef BASE_EXPONENTIAL_H
#define BASE_EXPONENTIAL_H

#include <stddef.h>

/* For values from -700 to 700. */
void vector_exp(double *values, size_t count);

/* For positive, finite values that are not subnormal. */
void vector_log(double *values, size_t count);

#endif
