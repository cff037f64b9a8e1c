/* A record is a length, its checksum, that many bytes of an Event message, and their checksum. */
#include "event.pb-c.h"
#include "log/readers.h"

enum { LENGTH_BYTES = 8, CHECK_BYTES = 4, HEAD_BYTES = LENGTH_BYTES + CHECK_BYTES };
enum { TYPE_FLOAT = 1, TYPE_DOUBLE = 2 };
enum { LARGEST_SCALARS = 1 << 16 }; /* a longer record is an image, a graph or the like */

typedef struct {
    uint32_t of_byte[256];
} Checksums;

/* CRC-32C, which neither zlib nor GLib has. */
static Checksums checksums_new(void) {
    Checksums table;
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t sum = byte;
        for (int bit = 0; bit < 8; bit++)
            sum = (sum >> 1) ^ (sum & 1 ? 0x82f63b78U : 0);
        table.of_byte[byte] = sum;
    }
    return table;
}

static uint64_t little_endian(const uint8_t *bytes, size_t count) {
    uint64_t number = 0;
    memcpy(&number, bytes, count);
    return GUINT64_FROM_LE(number);
}

static bool matches_checksum(const Checksums *table, const uint8_t *bytes, size_t count) {
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < count; i++)
        sum = (sum >> 8) ^ table->of_byte[(sum ^ bytes[i]) & 0xff];
    sum = ~sum;
    return (uint32_t)((sum >> 15 | sum << 17) + 0xa282ead8U) == little_endian(bytes + count, CHECK_BYTES);
}

bool is_event_file(Span bytes) {
    Checksums table = checksums_new();
    return bytes.length >= HEAD_BYTES && matches_checksum(&table, (const uint8_t *)bytes.text, LENGTH_BYTES);
}

static bool tensor_scalar(const Board__Tensor *tensor, double *value) {
    float single = 0;
    if (tensor->type == TYPE_FLOAT && tensor->content.len == sizeof single)
        *value = *(float *)memcpy(&single, tensor->content.data, sizeof single);
    else if (tensor->type == TYPE_DOUBLE && tensor->content.len == sizeof *value)
        memcpy(value, tensor->content.data, sizeof *value);
    else if (tensor->n_floats + tensor->n_doubles == 1)
        *value = tensor->n_floats ? tensor->floats[0] : tensor->doubles[0];
    else
        return false;
    return true;
}

static void read_event(Logbook *book, const uint8_t *bytes, size_t length) {
    Board__Event *event = board__event__unpack(NULL, length, bytes);
    book->damaged += !event;
    for (size_t i = 0; event && event->summary && i < event->summary->n_values; i++) {
        const Board__Value *value = event->summary->values[i];
        double number = value->simple_value;
        if (value->tag &&
            (value->has_simple_value || (value->tensor && tensor_scalar(value->tensor, &number))))
            logbook_add(book,
                        (Field[]){{span_of("step"), (double)event->step}, {span_of(value->tag), number}}, 2);
    }
    board__event__free_unpacked(event, NULL);
}

void read_events(Logbook *book, Span bytes) {
    Checksums table = checksums_new();
    const uint8_t *at = (const uint8_t *)bytes.text, *end = at + bytes.length;
    while (end - at >= HEAD_BYTES + CHECK_BYTES) {
        if (!matches_checksum(&table, at, LENGTH_BYTES)) {
            book->damaged++;
            return; /* nothing says where the next record starts */
        }
        uint64_t length = little_endian(at, LENGTH_BYTES);
        if (length > (size_t)(end - at) - HEAD_BYTES - CHECK_BYTES)
            return; /* it is still being written */
        if (length <= LARGEST_SCALARS && matches_checksum(&table, at + HEAD_BYTES, length))
            read_event(book, at + HEAD_BYTES, length);
        else
            book->damaged += length <= LARGEST_SCALARS;
        at += HEAD_BYTES + length + CHECK_BYTES;
    }
}
