/* What is worth knowing about a logged run besides its verdict. */
#ifndef LOG_NOTES_H
#define LOG_NOTES_H

#include "base/findings.h"
#include "log/runs.h"

void log_notes(const LogRuns *runs, const LogRun *run, const Judgement *judgement, Findings *findings);

/* A step as people read it, with its counter's name: "epoch 12". */
typedef struct {
    char text[80];
} StepText;

StepText step_text(const char *step_name, double step);

#endif
