/* The XML parts of a zip archive that is in memory. */
#ifndef TABLE_ARCHIVE_H
#define TABLE_ARCHIVE_H

#include "table/source.h"

typedef struct {
    const char *name; /* for messages */
    const Bytes *bytes;
    size_t position;
    void *zip;
} Archive;

/* The archive must stay where it is while it is open. Clear it even on failure. */
bool archive_open(Archive *archive, const char *name, const Bytes *bytes, fl_error *error);
void archive_clear(Archive *archive);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Archive, archive_clear)

bool archive_has(const Archive *archive, const char *part);

/* Elements are named without their prefix, and `close` gets the text since the last tag. False stops the
 * parse. */
typedef struct {
    bool (*open)(void *self, const char *element, const char **attributes, fl_error *error);
    bool (*close)(void *self, const char *element, const char *text, fl_error *error); /* may be NULL */
    void *self;
} XmlVisitor;

bool archive_parse(const Archive *archive, const char *part, XmlVisitor visitor, fl_error *error);

/* The value of an attribute, whatever its prefix; "" if there is none. */
const char *xml_attribute(const char **attributes, const char *name);

#endif
