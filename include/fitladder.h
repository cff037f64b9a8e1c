#ifndef FITLADDER_H
#define FITLADDER_H

typedef enum { FL_OK, FL_BAD_INPUT, FL_NO_MEMORY, FL_SYSTEM, FL_CANCELLED } fl_status;

/* The caller owns it. A failing call fills it with the place of the fault and the next step. */
typedef struct {
    fl_status status;
    char message[1024];
} fl_error;

#endif
