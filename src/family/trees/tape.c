#include "family/trees/tape.h"

#include <string.h>

#include "base/record.h"

enum { DIGIT_BITS = 7, MORE = 1 << DIGIT_BITS, EXPONENT_BIAS = 1100 };

G_STATIC_ASSERT(sizeof(gpointer) == sizeof(double)); /* a real is its own key */

/* GLib's own hash would keep only the low bits, which round numbers all share. */
static guint hash_bits(gconstpointer bits) {
    return (guint)((uintptr_t)bits % 4294967291U);
}

TapeWriter tape_writer(void) {
    return (TapeWriter){g_byte_array_new(), g_array_new(false, false, sizeof(double)),
                        g_hash_table_new(hash_bits, NULL)};
}

void tape_put(TapeWriter *tape, size_t whole) {
    do {
        uint8_t byte = (uint8_t)(whole % MORE | (whole >= MORE ? MORE : 0));
        g_byte_array_append(tape->bytes, &byte, 1);
        whole /= MORE;
    } while (whole);
}

void tape_put_real(TapeWriter *tape, double real) {
    gpointer bits = NULL, place = GUINT_TO_POINTER(tape->reals->len);
    memcpy(&bits, &real, sizeof real);
    gpointer known = NULL;
    if (g_hash_table_lookup_extended(tape->places, bits, NULL, &known)) {
        place = known;
    } else {
        g_hash_table_insert(tape->places, bits, place);
        g_array_append_val(tape->reals, real);
    }
    tape_put(tape, GPOINTER_TO_UINT(place));
}

void tape_put_exponent(TapeWriter *tape, int exponent) {
    int biased = exponent + EXPONENT_BIAS;
    tape_put(tape, (size_t)biased);
}

void tape_finish(TapeWriter *tape, GVariantDict *record) {
    record_put(record, "tape", RECORD_BYTES, tape->bytes->data, tape->bytes->len);
    record_put(record, "reals", RECORD_DOUBLES, tape->reals->data, tape->reals->len);
    g_byte_array_unref(tape->bytes);
    g_array_unref(tape->reals);
    g_hash_table_unref(tape->places);
}

TapeReader tape_reader(GVariant *record, Arena *scratch) {
    TapeReader tape = {.left = record_count(record, "tape", RECORD_BYTES),
                       .real_count = record_count(record, "reals", RECORD_DOUBLES)};
    tape.bytes = record_get(record, "tape", RECORD_BYTES, tape.left, scratch);
    tape.reals = record_get(record, "reals", RECORD_DOUBLES, tape.real_count, scratch);
    tape.damaged = !tape.bytes || !tape.reals;
    return tape;
}

uint32_t tape_get(TapeReader *tape, size_t limit) {
    uint64_t whole = 0;
    for (unsigned shift = 0; !tape->damaged && tape->left > 0 && shift < 32; shift += DIGIT_BITS) {
        uint8_t byte = *tape->bytes++;
        tape->left--;
        whole |= (uint64_t)(byte % MORE) << shift;
        if (whole >= MIN(limit, UINT32_MAX))
            break;
        if (byte < MORE)
            return (uint32_t)whole;
    }
    tape->damaged = true;
    return 0;
}

uint32_t tape_get_count(TapeReader *tape) {
    return tape_get(tape, tape->left);
}

double tape_get_real(TapeReader *tape, double least, double most) {
    size_t place = tape_get(tape, tape->real_count);
    tape->damaged = tape->damaged || !(tape->reals[place] >= least && tape->reals[place] <= most);
    return tape->damaged ? 0 : tape->reals[place];
}

int tape_get_exponent(TapeReader *tape, bool must_be_zero) {
    int exponent = (int)tape_get(tape, 2 * EXPONENT_BIAS) - EXPONENT_BIAS;
    tape->damaged |= must_be_zero && exponent != 0;
    return exponent;
}
