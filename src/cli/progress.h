/* Progress on standard error: a bar on a terminal, and an occasional plain line in a log. */
#ifndef MARTLET_CLI_PROGRESS_H
#define MARTLET_CLI_PROGRESS_H

#include "base/observer.h"
#include "cli/command.h"

typedef struct {
    const char *rate_unit; /* such as GFLOP/s; NULL to show no rate */
    double work_per_unit;  /* such as 1e9 */
    bool on_terminal, bar_is_drawn;
    double next_report; /* in seconds of the timed phase */
} progress_display;

/* The observer is empty where nothing is to be shown. `display` must outlive it. */
run_observer progress_observer(const invocation *call, progress_display *display);

#endif
