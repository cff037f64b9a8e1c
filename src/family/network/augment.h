/* Random changes to a batch of pictures that should not change what they show. */
#ifndef FAMILY_NETWORK_AUGMENT_H
#define FAMILY_NETWORK_AUGMENT_H

#include "family/network/network.h"

typedef struct {
    ImageShape shape;
    float *canvas; /* one picture, with a border of what comes into view from outside it */
} Warper;

/* The border is the mean of the examples' corners. False when memory runs out. */
bool warper_make(Warper *warper, ImageShape shape, const Examples *examples, Arena *arena);

typedef struct {
    float right, down; /* in pixels */
    float zoom;        /* the share of each side that stays in view */
    float angle;       /* in radians */
} Warp;

/* Redraws one row of the input, interpolating between pixels. */
void warp_apply(const Warper *warper, Warp warp, Panel input, size_t row);

/* Draws a warp for each row, within the recipe's limits. */
void warp_batch(const Warper *warper, const Recipe *recipe, Random *random, Panel input);

#endif
