#include "base/findings.h"

void findings_add(Findings *findings, const char *code, const char *format, ...) {
    Finding *finding = g_new0(Finding, 1);
    va_list arguments;
    va_start(arguments, format);
    finding->code = g_strdup(code);
    finding->message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    *(findings->last ? &findings->last->next : &findings->first) = finding;
    findings->last = finding;
}

void findings_clear(Findings *findings) {
    for (Finding *finding = findings->first, *next = NULL; finding; finding = next) {
        next = finding->next;
        g_free(finding->code);
        g_free(finding->message);
        g_free(finding);
    }
    *findings = (Findings){0};
}
