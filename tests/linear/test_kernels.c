/* The vector kernels against libm and plain loops. */
#include <criterion/criterion.h>
#include <float.h>
#include <math.h>

#include "base/exponential.h"
#include "base/random.h"
#include "linear/support.h"

Test(kernels, exp_and_log_agree_with_libm) {
    enum { COUNT = 5003 };
    static double inputs[COUNT], powers[COUNT], logs[COUNT];
    Random random = random_stream(1, 1);
    for (size_t i = 1; i < COUNT; i++)
        powers[i] = inputs[i] = (2 * random_uniform(&random) - 1) * (i % 3 ? (i % 3 == 1 ? 700 : 1) : 1e-6);
    vector_exp(powers, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        logs[i] = powers[i];
    vector_log(logs, COUNT);
    int wrong = 0;
    for (size_t i = 0; i < COUNT; i++) {
        wrong += !(fabs(powers[i] - exp(inputs[i])) <= 2 * DBL_EPSILON * powers[i]);
        wrong += !(fabs(logs[i] - log(powers[i])) <= 2 * DBL_EPSILON * fabs(logs[i]));
    }
    cr_assert_eq(wrong, 0);
}
