#include "base/findings.h"

G_GNUC_PRINTF(4, 0)
static Finding *insert_after(Findings *findings, Finding *before, const char *code, const char *format,
                             va_list arguments) {
    Finding **place = before ? &before->next : &findings->first;
    Finding *finding =
        g_memdup2(&(Finding){*place, g_strdup(code), g_strdup_vprintf(format, arguments)}, sizeof(Finding));
    findings->last = before == findings->last ? finding : findings->last;
    return *place = finding;
}

Finding *findings_add(Findings *findings, const char *code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Finding *finding = insert_after(findings, findings->last, code, format, arguments);
    va_end(arguments);
    return finding;
}

Finding *findings_add_first(Findings *findings, const char *code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    findings->last_urgent = insert_after(findings, findings->last_urgent, code, format, arguments);
    va_end(arguments);
    return findings->last_urgent;
}

bool findings_have(const Findings *findings, const char *code) {
    const Finding *finding = findings->first;
    while (finding && !g_str_equal(finding->code, code))
        finding = finding->next;
    return finding != NULL;
}

Json *finding_evidence(Finding *finding) {
    return finding->evidence = json_object_new_object();
}

void findings_clear(Findings *findings) {
    for (Finding *finding = findings->first, *next = NULL; finding; finding = next) {
        next = finding->next;
        json_object_put(finding->evidence);
        g_free(finding->code);
        g_free(finding->message);
        g_free(finding);
    }
    *findings = (Findings){0};
}
