/* What the options of a command amount to. */
#ifndef API_SETTINGS_H
#define API_SETTINGS_H

#include "family/spec.h"
#include "log/request.h"
#include "run/sample.h"

enum { MOST_OPTIONS = 64 };
enum { MOST_THREADS = 64 }; /* as many callers as Debian's OpenBLAS has buffers for */

struct fl_settings {
    Arena arena;
    bool given[MOST_OPTIONS]; /* by position in the catalogue */
    const char **arguments;   /* as they would be typed; ended by NULL */
    SampleRequest sample;
    Spec *specs;
    size_t spec_count, subset_rows;
    const char *out, *html, *svg;
    const char *const *requirements, *const *failing_verdicts; /* ended by NULL, or NULL */
    double split_sealed_share;                                 /* from --split; NaN without it */
    double at, goal;                                           /* NaN unless given */
    LogRequest log;
    Crew crew;
    fl_drawing *draw; /* optional */
    void *drawer;
};

bool settings_given(const fl_settings *settings, const char *name);

/* Refuses options that the command does not take, or that contradict each other. */
bool settings_suit(const fl_settings *settings, const char *command, fl_error *error);

/* The request for the table at `path`, with what the options imply together. */
SampleRequest settings_sample(const fl_settings *settings, const char *path);

#endif
