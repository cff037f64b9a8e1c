/* A compact record for models of many small parts: whole numbers of as few bytes as they need (LEB128), with
 * each distinct real number stored once and referred to by its place. */
#ifndef FAMILY_TREES_TAPE_H
#define FAMILY_TREES_TAPE_H

#include <stdint.h>

#include "base/arena.h"

typedef struct {
    GByteArray *bytes;
    GArray *reals;
    GHashTable *places; /* from the bits of a real to its place in `reals` */
} TapeWriter;

TapeWriter tape_writer(void);
void tape_put(TapeWriter *tape, size_t whole);
void tape_put_real(TapeWriter *tape, double real);
void tape_put_exponent(TapeWriter *tape, int exponent);
void tape_finish(TapeWriter *tape, GVariantDict *record); /* and frees the writer */

/* A read that fails gives 0 and sets `damaged`, so a loader need only test at the end. */
typedef struct {
    const uint8_t *bytes;
    size_t left;
    const double *reals;
    size_t real_count;
    bool damaged;
} TapeReader;

TapeReader tape_reader(GVariant *record, Arena *scratch);
uint32_t tape_get(TapeReader *tape, size_t limit); /* under `limit` */
uint32_t tape_get_count(TapeReader *tape);         /* of things still to be read, a byte or more each */
double tape_get_real(TapeReader *tape, double least, double most);
int tape_get_exponent(TapeReader *tape, bool must_be_zero);

static inline bool tape_was_whole(const TapeReader *tape) {
    return !tape->damaged && tape->left == 0;
}

#endif
