/* Where a schedule reports what it is doing, since it prints nothing itself. */
#ifndef MARTLET_BASE_OBSERVER_H
#define MARTLET_BASE_OBSERVER_H

typedef enum { PHASE_SET_UP, PHASE_TIMED, PHASE_CHECK, PHASE_DONE } run_phase;

/* Either function may be NULL. Both are called on the schedule's own thread. */
typedef struct {
    void (*phase)(void *context, run_phase phase);
    /* `done` out of `total` units of work, `seconds` into the timed phase. */
    void (*progress)(void *context, double done, double total, double seconds);
    void *context;
} run_observer;

static inline void observe_phase(const run_observer *observer, run_phase phase)
{
    if (observer->phase)
        observer->phase(observer->context, phase);
}

static inline void observe_progress(const run_observer *observer, double done, double total, double seconds)
{
    if (observer->progress)
        observer->progress(observer->context, done, total, seconds);
}

#endif
