#include "measure/outlook.h"

Forecast outlook_at(const Lab *lab G_GNUC_UNUSED, const Score *score, Parts parts G_GNUC_UNUSED,
                    double times G_GNUC_UNUSED) {
    return (Forecast){score->validation, {0, 1}, true};
}
