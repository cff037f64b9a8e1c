#include "table/archive.h"

#include <expat.h>
#include <minizip/unzip.h>

#include "table/limits.h"

enum { BLOCK = 1 << 16, ANY_CASE = 2 };

static voidpf memory_open(voidpf archive, const void *name G_GNUC_UNUSED, int mode G_GNUC_UNUSED) {
    return archive;
}

static uLong memory_read(voidpf self, voidpf stream G_GNUC_UNUSED, void *out, uLong wanted) {
    Archive *archive = self;
    size_t count = MIN(wanted, archive->bytes->size - archive->position);
    memcpy(out, archive->bytes->data + archive->position, count);
    archive->position += count;
    return count;
}

static ZPOS64_T memory_tell(voidpf self, voidpf stream G_GNUC_UNUSED) {
    return ((Archive *)self)->position;
}

static long memory_seek(voidpf self, voidpf stream G_GNUC_UNUSED, ZPOS64_T offset, int origin) {
    Archive *archive = self;
    size_t from = origin == ZLIB_FILEFUNC_SEEK_END   ? archive->bytes->size
                  : origin == ZLIB_FILEFUNC_SEEK_CUR ? archive->position
                                                     : 0;
    if (offset > archive->bytes->size - from)
        return -1;
    archive->position = from + offset;
    return 0;
}

static int memory_fine(voidpf self G_GNUC_UNUSED, voidpf stream G_GNUC_UNUSED) {
    return 0;
}

static bool fail_damaged(const Archive *archive, fl_error *error) {
    return fail(error,
                "%s is a damaged or incomplete workbook; fetch it again, or save the sheet as CSV UTF-8",
                archive->name);
}

bool archive_open(Archive *archive, const char *name, const Bytes *bytes, fl_error *error) {
    *archive = (Archive){.name = name, .bytes = bytes};
    zlib_filefunc64_def memory = {memory_open, memory_read, NULL,        memory_tell,
                                  memory_seek, memory_fine, memory_fine, archive};
    archive->zip = unzOpen2_64(name, &memory);
    return archive->zip || fail_damaged(archive, error);
}

void archive_clear(Archive *archive) {
    if (archive->zip)
        unzClose(archive->zip);
    archive->zip = NULL;
}

bool archive_has(const Archive *archive, const char *part) {
    return unzLocateFile(archive->zip, part, ANY_CASE) == UNZ_OK;
}

static const char *without_prefix(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *xml_attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (strcmp(without_prefix(*attributes), name) == 0)
            return attributes[1];
    return "";
}

typedef struct {
    const Archive *archive;
    XmlVisitor visitor;
    XML_Parser parser;
    GString *text;
    bool stopped;
    fl_error *error;
} Parse;

static void go_on_if(Parse *parse, bool fine) {
    if (!fine && !parse->stopped)
        XML_StopParser(parse->parser, XML_FALSE);
    parse->stopped |= !fine;
}

static void on_open(void *self, const char *element, const char **attributes) {
    Parse *parse = self;
    g_string_truncate(parse->text, 0);
    go_on_if(parse, !parse->stopped && parse->visitor.open(parse->visitor.self, without_prefix(element),
                                                           attributes, parse->error));
}

static void on_close(void *self, const char *element) {
    Parse *parse = self;
    if (parse->visitor.close && !parse->stopped)
        go_on_if(parse, parse->visitor.close(parse->visitor.self, without_prefix(element), parse->text->str,
                                             parse->error));
    g_string_truncate(parse->text, 0);
}

static void on_text(void *self, const char *text, int length) {
    Parse *parse = self;
    g_string_append_len(parse->text, text, length);
    go_on_if(parse, parse->text->len <= MOST_CELL_BYTES ||
                        fail(parse->error, "%s has a cell over the limit of 1,000,000 bytes; shorten it",
                             parse->archive->name));
}

static bool feed(Parse *parse, fl_error *error) {
    const Archive *archive = parse->archive;
    for (int count = 1; count > 0;) {
        void *block = XML_GetBuffer(parse->parser, BLOCK);
        if (!block)
            return fail_memory(error);
        count = unzReadCurrentFile(archive->zip, block, BLOCK);
        if (count < 0 || XML_ParseBuffer(parse->parser, count, count == 0) != XML_STATUS_OK)
            return !parse->stopped && fail_damaged(archive, error);
    }
    return true;
}

bool archive_parse(const Archive *archive, const char *part, XmlVisitor visitor, fl_error *error) {
    unz_file_info64 about;
    if (!archive_has(archive, part) ||
        unzGetCurrentFileInfo64(archive->zip, &about, NULL, 0, NULL, 0, NULL, 0) != UNZ_OK)
        return fail_damaged(archive, error);
    /* Minizip unpacks no more than the size that is declared here. */
    if (about.uncompressed_size > MOST_UNPACKED_GIGABYTES * GIGABYTE)
        return fail(error, "%s unpacks to over the limit of %d GB; save the sheet as CSV UTF-8",
                    archive->name, MOST_UNPACKED_GIGABYTES);
    if (unzOpenCurrentFile(archive->zip) != UNZ_OK)
        return fail_damaged(archive, error);
    g_autoptr(GString) text = g_string_new(NULL);
    Parse parse = {archive, visitor, XML_ParserCreate(NULL), text, false, error};
    if (!parse.parser)
        return fail_memory(error);
    XML_SetUserData(parse.parser, &parse);
    XML_SetElementHandler(parse.parser, on_open, on_close);
    XML_SetCharacterDataHandler(parse.parser, on_text);
    bool parsed = feed(&parse, error);
    XML_ParserFree(parse.parser);
    bool intact = unzCloseCurrentFile(archive->zip) == UNZ_OK;
    return parsed && (intact || fail_damaged(archive, error));
}
