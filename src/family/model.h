/* One model: a family and a value for each of its options. */
#ifndef FAMILY_MODEL_H
#define FAMILY_MODEL_H

#include "family/family.h"

typedef struct {
    const Family *family;
    Rung rung;       /* a first option of NaN stands for the default ladder */
    bool log_target; /* `target=log`, which every family takes */
} Model;

/* Families in order of simplicity; NULL past the last. */
const Family *family_at(size_t position);
size_t family_position(const Family *family);

/* The position of the option with this name, or the family's count of options if it has none. */
size_t family_option(const Family *family, const char *name);

bool option_is_less(const ModelOption *option, double left, double right);
const char *option_infinity(const ModelOption *option); /* the word for that value */

/* The family's default ladder, with every other option at its fallback. */
Model model_default(const Family *family);
/* The value of the option of that name, or `absent` if the family has none. */
double model_option(const Model *model, const char *name, double absent);
bool model_is_ladder(const Model *model);

/* Negative when `left` is the simpler: by family, then option by option. 0 only for equal models. */
int model_compare(const Model *left, const Model *right);

/* Whether they differ in their first option at most. */
bool model_on_same_ladder(const Model *left, const Model *right);

/* Whether one fit can serve both. */
bool model_shares_fit(const Model *left, const Model *right);

/* Text that can be pasted back as a --model. NULL if the arena fails. */
const char *model_name(const Model *model, Arena *arena);

#endif
