/*
 * Fork and join for work too fine to go through a queue, such as one column of a panel. Helpers take a seat whenever
 * they become free and stay to the end; the leader splits each step among those seated by then.
 */
#ifndef MARTLET_NODE_CREW_H
#define MARTLET_NODE_CREW_H

#include "base/memory.h"
#include "node/device.h"

#include <stdatomic.h>

typedef void (*crew_task)(void *context, int part, int parts);

typedef struct {
    _Alignas(CACHE_LINE) atomic_int state;
    int parts;
    crew_task task;
    void *context;
} crew_seat;

typedef struct {
    crew_seat *seats; /* one for each possible helper */
    atomic_int seated;
    device_duty duty; /* the leader attends to it before each step */
} cpu_crew;

/* Returns the seat to serve at. The caller makes sure that no seat is taken once crew_dismiss has begun. */
int crew_take_seat(cpu_crew *crew);
void crew_serve(cpu_crew *crew, int seat);
void crew_dismiss(cpu_crew *crew);

/* Runs `task` in at most `most_parts` parts, part 0 on this thread. Returns the number of parts, once all are done. */
int crew_split(cpu_crew *crew, int64_t most_parts, crew_task task, void *context);

#endif
