/*
 * What happens within nodes. A node's events run in the order of their time, kind and precedence, none of which
 * owes anything to what other nodes do in the same tick.
 */
#ifndef MARTLET_SIM_ENGINE_AGENDA_H
#define MARTLET_SIM_ENGINE_AGENDA_H

#include "sim/engine/time.h"

typedef enum { EVENT_LEFT, EVENT_ARRIVED, EVENT_ALARM, EVENT_KINDS } event_kind;

typedef struct {
    sim_time time;
    int32_t node;
    event_kind kind;
    uint64_t precedence; /* of 62 bits */
    uint32_t subject;
} node_event;

typedef struct {
    void (*handle)(uint32_t subject, uint64_t precedence);
    /* Called as the event nears, at depths 0 to 3: each fetches what the last one's data points to. */
    void (*prefetch)(uint32_t subject, int depth);
} event_handler;

/* The time of the event in hand. */
extern sim_time agenda_now __attribute__((visibility("hidden")));

void agenda_open(int32_t nodes, int tick_shift);
void agenda_close(void);
void agenda_set_handler(event_kind kind, event_handler handler);

/* From within an event, one for the same tick must be for the same node. */
void agenda_add(node_event event);

int64_t agenda_next_tick(void);
void agenda_run(int64_t tick);

#endif
