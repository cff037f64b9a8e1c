/* What a model's kept held-out predictions amount to, by any measure. */
#ifndef MEASURE_DECISIONS_H
#define MEASURE_DECISIONS_H

#include "measure/compare.h"

/* How the fit of that cut turns predictions into decisions. */
Decider cut_decider(const Lab *lab, const Score *score, size_t cut);

/* The mean of any loss, which need not be the lab's. */
bool held_out_loss(const Lab *lab, const Score *score, Loss loss, Estimate *estimate, fl_error *error);

typedef struct {
    double value; /* NaN if there are no such rows */
    Interval interval;
    double rows;
} Share;

typedef enum { SHARE_RECALL, SHARE_PRECISION, SHARE_RIGHT } ShareKind;

/* The share that was decided rightly: of the rows of a class, of those taken for it, or of all. */
Share held_out_share(const Lab *lab, const Score *score, ShareKind kind, size_t class_id);

/* confusion[actual][decided], in weighted rows of one round of the folds. NULL if the arena fails. */
double *held_out_confusion(const Lab *lab, const Score *score, Arena *arena);

enum { CALIBRATION_BINS = 10 };

/* Rows by the probability given, to the second of two classes or to the likeliest of many, and how often it
 * came true. */
typedef struct {
    double rows, predicted, observed;
} CalibrationBin;

void held_out_calibration(const Lab *lab, const Score *score, CalibrationBin bins[CALIBRATION_BINS]);

#endif
