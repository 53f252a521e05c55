#include "sim/engine/agenda.h"

#include "sim/engine/calendar.h"

#include <stdlib.h>

enum { KIND_SHIFT = 62, NO_TICK = -1, PREFETCH_DEPTHS = 4, PREFETCH_STRIDE = 2 };

sim_time agenda_now;

static struct {
    int tick_shift;
    int64_t running_tick;
    event_handler handlers[EVENT_KINDS];
    uint32_t *first_of_node; /* in the running tick, counted from 1 */
    LIST_OF(uint32_t) next_of_event;
    min_heap due; /* the running node's */
    event_calendar calendar;
} agenda;

void agenda_open(int32_t nodes, int tick_shift)
{
    agenda_now = 0;
    agenda.tick_shift = tick_shift;
    agenda.running_tick = NO_TICK;
    agenda.first_of_node = zeros_or_halt((size_t)nodes, sizeof *agenda.first_of_node);
    calendar_open(&agenda.calendar, sizeof(heap_entry));
}

void agenda_close(void)
{
    calendar_close(&agenda.calendar);
    free(agenda.first_of_node);
    free(agenda.next_of_event.at);
    free(agenda.due.at);
    agenda = (__typeof__(agenda)){0};
}

void agenda_set_handler(event_kind kind, event_handler handler)
{
    agenda.handlers[kind] = handler;
}

void agenda_add(node_event event)
{
    uint64_t order = (uint64_t)event.kind << KIND_SHIFT | event.precedence;
    heap_entry entry = {event.time, order, event.subject, (uint32_t)event.node};
    int64_t tick = event.time >> agenda.tick_shift;
    if (tick == agenda.running_tick)
        heap_push(&agenda.due, entry);
    else
        *(heap_entry *)calendar_add(&agenda.calendar, tick, sizeof entry) = entry;
}

int64_t agenda_next_tick(void)
{
    return calendar_next(&agenda.calendar);
}

static void handle(const heap_entry *event)
{
    agenda_now = event->key;
    agenda.handlers[event->order >> KIND_SHIFT].handle(event->subject, event->order % (1ULL << KIND_SHIFT));
}

static void run_node(const heap_entry *events, uint32_t first)
{
    const uint32_t *next = agenda.next_of_event.at;
    if (!next[first - 1])
        handle(&events[first - 1]);
    else
        for (uint32_t i = first; i; i = next[i - 1])
            heap_push(&agenda.due, events[i - 1]);
    while (agenda.due.count > 0) {
        heap_entry event = heap_pop(&agenda.due);
        handle(&event);
    }
}

static void prefetch_ahead(const heap_entry *events, uint32_t at, uint32_t count)
{
    for (int depth = 0; depth < PREFETCH_DEPTHS; depth++) {
        uint32_t ahead = at + (uint32_t)(PREFETCH_DEPTHS - depth) * PREFETCH_STRIDE;
        if (ahead < count)
            agenda.handlers[events[ahead].order >> KIND_SHIFT].prefetch(events[ahead].subject, depth);
    }
}

void agenda_run(int64_t tick)
{
    uint32_t count = 0;
    const heap_entry *events = calendar_take(&agenda.calendar, tick, &count);
    LIST_RESERVE(agenda.next_of_event, count);
    for (uint32_t i = count; i > 0; i--) {
        agenda.next_of_event.at[i - 1] = agenda.first_of_node[events[i - 1].tag];
        agenda.first_of_node[events[i - 1].tag] = i;
    }
    agenda.running_tick = tick;
    for (uint32_t i = 0; i < count; i++) {
        prefetch_ahead(events, i, count);
        uint32_t *first = &agenda.first_of_node[events[i].tag];
        if (*first)
            run_node(events, *first);
        *first = 0;
    }
    agenda.running_tick = NO_TICK;
}
