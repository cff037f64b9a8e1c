#ifndef API_RESULT_H
#define API_RESULT_H

#include "api/settings.h"
#include "base/json.h"

/* Takes the document over. NULL for NULL, so that a failure passes through. */
fl_result *result_new(Json *document, const fl_settings *settings);

#endif
