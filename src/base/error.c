#include "base/error.h"

#include "base/text.h"

void error_set(fl_error *error, fl_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    /* Messages quote the user's text and end up on terminals. */
    g_autofree char *printable = text_printable(message);
    const char *whole_characters_end = NULL;
    g_strlcpy(error->message, printable, sizeof error->message);
    g_utf8_validate(error->message, -1, &whole_characters_end);
    error->message[whole_characters_end - error->message] = '\0';
    error->status = status;
}
