#include "cli/progress.h"

#include "base/units.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, FEWEST_LOG_SECONDS = 5, MOST_LOG_SECONDS = 300, LOG_LINES = 10 };
static const double redraw_seconds = 0.25;

static void on_phase(void *context, run_phase phase)
{
    progress_display *display = context;
    if (display->bar_is_drawn)
        fputs("\r\033[K", stderr);
    display->bar_is_drawn = false;
    if (phase == PHASE_TIMED)
        display->next_report = display->on_terminal ? redraw_seconds : FEWEST_LOG_SECONDS;
}

static void on_progress(void *context, double done, double total, double seconds)
{
    progress_display *display = context;
    if (seconds < display->next_report || done <= 0)
        return;
    double fraction = done / total;
    char status[128];
    char rate[64] = "";
    if (display->rate_unit)
        snprintf(rate, sizeof rate, " at %.1f %s", done / seconds / display->work_per_unit, display->rate_unit);
    snprintf(status, sizeof status, "%.0f%% done%s, %s left", 100 * fraction, rate,
             units_format_seconds(seconds / fraction - seconds).text);
    if (display->on_terminal) {
        int filled = (int)(fraction * BAR_WIDTH);
        fprintf(stderr, "\r[%.*s%*s] %s\033[K", filled, "##############################", BAR_WIDTH - filled, "",
                status);
        display->bar_is_drawn = true;
        display->next_report = seconds + redraw_seconds;
    } else {
        fprintf(stderr, "%s\n", status);
        display->next_report =
            seconds + fmin(fmax(seconds / fraction / LOG_LINES, FEWEST_LOG_SECONDS), MOST_LOG_SECONDS);
    }
}

run_observer progress_observer(const invocation *call, progress_display *display)
{
    if (!call->is_root || call->quiet)
        return (run_observer){0};
    display->on_terminal = isatty(STDERR_FILENO);
    return (run_observer){on_phase, on_progress, display};
}
