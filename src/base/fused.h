/* Include this first in a file whose multiplications and additions may be fused, which ISO C forbids GCC to
 * do by itself. Fusing halves the instructions and rounds once, as BLAS does. */
#ifndef BASE_FUSED_H
#define BASE_FUSED_H

#ifndef __clang__
#pragma GCC optimize("fp-contract=fast")
#endif

#endif
