/* Bytes of any supported format into a logbook. The format is told from the bytes, never the file's name. */
#ifndef LOG_READ_H
#define LOG_READ_H

#include "log/logbook.h"

/* A line end and a NUL must follow `bytes`. `name` names a series that the file leaves unnamed. While a log
 * is `growing`, a last line without its line end is left for later. */
void log_read(Logbook *book, Span bytes, const char *name, bool growing);

#endif
