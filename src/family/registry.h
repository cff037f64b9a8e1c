/* Every family, simplest first: between models that score alike, the pick prefers the earlier one. */
#ifndef FAMILY_REGISTRY_H
#define FAMILY_REGISTRY_H

#include "family/family.h"

/* clang-format off */
#define EACH_FAMILY(X) \
    X(constant) \
    X(lasso) \
    X(ridge) \
    X(sgd) \
    X(poly) \
    X(bayes) \
    X(spline) \
    X(tree) \
    X(knn) \
    X(forest) \
    X(boost) \
    X(mlp)
/* clang-format on */

#define DECLARE_FAMILY(name) extern const Family name##_family;
EACH_FAMILY(DECLARE_FAMILY)
#undef DECLARE_FAMILY

#endif
