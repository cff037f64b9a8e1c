#include "table/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#include "table/limits.h"
#include "table/splitter.h"
#include "table/workbook.h"

enum { BLOCK = 1 << 16, LARGEST_STEP = 1 << 30, SPARE = sizeof "\n" };

bool bytes_reserve(Bytes *bytes, size_t more, fl_error *error) {
    if (bytes->size + more + SPARE <= bytes->capacity)
        return true;
    size_t capacity = MAX(bytes->size + more + SPARE, bytes->capacity + bytes->capacity / 2);
    char *data = g_try_realloc(bytes->data, capacity);
    if (!data)
        return fail_memory(error);
    *bytes = (Bytes){data, bytes->size, capacity};
    return true;
}

bool bytes_append(Bytes *bytes, const void *more, size_t count, fl_error *error) {
    if (!bytes_reserve(bytes, count, error))
        return false;
    memcpy(bytes->data + bytes->size, more, count);
    bytes->size += count;
    return true;
}

static size_t room(const Bytes *bytes) {
    return MIN(bytes->capacity - bytes->size - SPARE, LARGEST_STEP);
}

static bool starts_with(const Bytes *bytes, const char *magic) {
    return bytes->size >= strlen(magic) && memcmp(bytes->data, magic, strlen(magic)) == 0;
}

static bool fail_unreadable(const Source *source, fl_error *error) {
    return fail(error, "cannot read %s: %s", source->name, g_strerror(errno));
}

/* With small pages, the faults of a large read cost more than its copying. */
static void ask_for_huge_pages(const Bytes *bytes) {
#ifdef MADV_HUGEPAGE
    enum { PAGE = 4096, WORTHWHILE = 4 << 20 };
    size_t into_page = (uintptr_t)bytes->data % PAGE;
    if (bytes->capacity >= WORTHWHILE)
        madvise(bytes->data - into_page, bytes->capacity + into_page, MADV_HUGEPAGE);
#endif
}

/* Reading, unlike mapping, survives a file that is cut short meanwhile. */
static bool read_all(Source *source, int descriptor, fl_error *error) {
    struct stat status;
    Bytes *file = &source->file;
    size_t expected = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    for (size_t more = expected + BLOCK;; more = 1) {
        if (MAX(expected, file->size) > MOST_GIGABYTES * GIGABYTE)
            return fail(error, "%s is over the limit of %d GB; use a sample of its rows", source->name,
                        MOST_GIGABYTES);
        if (!bytes_reserve(file, more, error))
            return false;
        if (file->size == 0)
            ask_for_huge_pages(file);
        ssize_t count = read(descriptor, file->data + file->size, room(file));
        if (count == 0)
            return true;
        if (count > 0)
            file->size += (size_t)count;
        else if (errno != EINTR)
            return fail_unreadable(source, error);
    }
}

static bool read_path(Source *source, const char *path, fl_error *error) {
    if (strcmp(path, "-") == 0)
        return read_all(source, STDIN_FILENO, error);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_unreadable(source, error);
    bool done = read_all(source, descriptor, error);
    close(descriptor);
    return done;
}

/* A gzip file may hold several members, one after another. */
static bool inflate_members(Source *source, z_stream *stream, fl_error *error) {
    Bytes *out = &source->unpacked;
    const Bytef *end = (const Bytef *)source->file.data + source->file.size;
    for (int status = Z_OK; status != Z_STREAM_END || stream->next_in < end;) {
        if (status == Z_STREAM_END)
            inflateReset(stream);
        if (out->size > MOST_UNPACKED_GIGABYTES * GIGABYTE)
            return fail(error, "%s unpacks to over the limit of %d GB; unpack it with gunzip first",
                        source->name, MOST_UNPACKED_GIGABYTES);
        if (!bytes_reserve(out, BLOCK, error))
            return false;
        stream->avail_in = (uInt)MIN(end - stream->next_in, LARGEST_STEP);
        stream->next_out = (Bytef *)out->data + out->size;
        stream->avail_out = (uInt)room(out);
        status = inflate(stream, Z_NO_FLUSH);
        out->size = (size_t)((char *)stream->next_out - out->data);
        if (status != Z_OK && status != Z_STREAM_END)
            return fail(error, "%s is a damaged or incomplete gzip file; fetch or pack it again",
                        source->name);
    }
    return true;
}

static bool unpack(Source *source, fl_error *error) {
    enum { GZIP_WRAPPER = 16 };
    z_stream stream = {.next_in = (const Bytef *)source->file.data};
    if (inflateInit2(&stream, MAX_WBITS + GZIP_WRAPPER) != Z_OK)
        return fail_memory(error);
    bool done = inflate_members(source, &stream, error);
    inflateEnd(&stream);
    return done;
}

static bool refuse_other_formats(const Source *source, const Bytes *bytes, fl_error *error) {
    static const struct {
        const char *magic, *what, *remedy;
    } formats[] = {

        {"\xd0\xcf\x11\xe0", "an old or locked Excel workbook", "save the sheet as CSV UTF-8, or as .xlsx"},
        {"PAR1\x15", "a Parquet file", "convert it with pandas.read_parquet(...).to_csv(..., index=False)"},
        {"ARROW1", "an Arrow file", "convert it with pandas.read_feather(...).to_csv(..., index=False)"},
        {"SQLite format 3", "an SQLite database", "export a table with sqlite3 -header -csv"},
        {"\x89HDF", "an HDF5 file", "convert it with pandas.read_hdf(...).to_csv(..., index=False)"},
        {"\x93NUMPY", "a NumPy array", "convert it with numpy.savetxt(..., delimiter=',')"},
        {"\x28\xb5\x2f\xfd", "packed with zstd", "unpack it with zstd -d"},
        {"\3757zXZ", "packed with xz", "unpack it with xz -d"},
        {"BZh91AY", "packed with bzip2", "unpack it with bunzip2"},
        {"%PDF-", "a PDF document", "copy the table into a spreadsheet and save it as CSV UTF-8"},
        {"<?xml", "XML", "convert it with pandas.read_xml(...).to_csv(..., index=False)"},
        {"<!DOCTYPE", "a web page", "download the raw CSV file instead"},
        {"<!doctype", "a web page", "download the raw CSV file instead"},
        {"<html", "a web page", "download the raw CSV file instead"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (starts_with(bytes, formats[i].magic))
            return fail(error, "%s is %s, not a CSV file; %s", source->name, formats[i].what,
                        formats[i].remedy);
    return true;
}

static bool convert(Source *source, const Bytes *bytes, const char *encoding, fl_error *error) {
    g_autoptr(GError) fault = NULL;
    Bytes *out = &source->converted;
    size_t valid = 0;
    out->data = g_convert(bytes->data, (gssize)bytes->size, "UTF-8", encoding, &valid, &out->size, &fault);
    if (fault && fault->code != G_CONVERT_ERROR_ILLEGAL_SEQUENCE)
        return fail(error, "--encoding %s is not known; `iconv -l` lists the names", encoding);
    if (!out->data || valid < bytes->size)
        return fail(error, "%s, line %zu: this is not %s text; try another --encoding", source->name,
                    1 + count_line_ends((Span){bytes->data, valid}), encoding);
    return bytes_reserve(out, 0, error);
}

Span bytes_closed(Bytes *bytes) {
    memcpy(bytes->data + bytes->size, "\n", SPARE);
    return (Span){bytes->data, bytes->size};
}

static Span closed_text(Bytes *bytes) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    enum { DOS_END_OF_FILE = 0x1a };
    const char *start =
        bytes_closed(bytes).text + (starts_with(bytes, byte_order_mark) ? strlen(byte_order_mark) : 0);
    const char *end = bytes->data + bytes->size;
    if (end - start > 1 && end[-1] == DOS_END_OF_FILE && is_line_end(end[-2]))
        end--;
    while (end > start && is_line_end(end[-1]))
        end--;
    return (Span){start, (size_t)(end - start)};
}

static bool is_json(Span text) {
    size_t opening = strspn(text.text, "[{ \t\r\n");
    return memchr(text.text, '{', opening) && text.text[opening] == '"';
}

/* The file's bytes, unpacked if they are gzip. */
static Bytes *load_plain(Source *source, const char *path, fl_error *error) {
    *source = (Source){.name = strcmp(path, "-") == 0 ? "standard input" : path};
    if (!read_path(source, path, error))
        return NULL;
    if (!starts_with(&source->file, "\x1f\x8b"))
        return &source->file;
    return unpack(source, error) ? &source->unpacked : NULL;
}

bool source_load_bytes(Source *source, const char *path, const char *encoding, fl_error *error) {
    Bytes *bytes = load_plain(source, path, error);
    if (!bytes || (encoding && !convert(source, bytes, encoding, error)))
        return false;
    source->text = bytes_closed(encoding ? &source->converted : bytes);
    return true;
}

bool source_load(Source *source, const char *path, const ReadOptions *options, Notes *notes,
                 fl_error *error) {
    const char *encoding = options->encoding;
    Bytes *bytes = load_plain(source, path, error);
    if (bytes && starts_with(bytes, "PK\3\4")) {
        source->is_workbook = true;
        if (!workbook_to_csv(source->name, bytes, options->sheet, &source->converted, notes, error))
            return false;
        source->text = closed_text(&source->converted);
        return true;
    }
    if (!bytes || !refuse_other_formats(source, bytes, error) ||
        (encoding && !convert(source, bytes, encoding, error)))
        return false;
    source->text = closed_text(encoding ? &source->converted : bytes);
    return !is_json(source->text) ||
           fail(error,
                "%s is JSON, not a CSV file; convert it with pandas.read_json(...).to_csv(..., index=False)",
                source->name);
}

void source_clear(Source *source) {
    g_free(source->file.data);
    g_free(source->unpacked.data);
    g_free(source->converted.data);
}
