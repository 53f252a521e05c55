#include "sim/engine/calendar.h"

#include "base/arith.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { PAGE_BYTES = 1536 }; /* a whole number of events of 8, 24 or 32 bytes */

typedef struct {
    _Alignas(CACHE_LINE) char events[PAGE_BYTES];
    uint32_t next;
} calendar_page;

void calendar_open(event_calendar *calendar, size_t event_bytes)
{
    memset(calendar, 0, sizeof *calendar);
    calendar->event_bytes = event_bytes;
    pool_open(&calendar->pages, sizeof(calendar_page), UINT32_MAX);
    pool_open(&calendar->far_events, event_bytes, UINT32_MAX);
}

void calendar_close(event_calendar *calendar)
{
    pool_close(&calendar->pages);
    pool_close(&calendar->far_events);
    free(calendar->far.at);
    free(calendar->taken.at);
    calendar->far.at = NULL;
    calendar->taken.at = NULL;
}

static calendar_page *page_at(const event_calendar *calendar, uint32_t number)
{
    return pool_at(&calendar->pages, number);
}

void *calendar_add_slowly(event_calendar *calendar, int64_t tick)
{
    if (tick - calendar->today >= CALENDAR_TICKS) {
        uint32_t number = pool_take(&calendar->far_events);
        heap_push(&calendar->far, (heap_entry){tick, calendar->far_count++, number});
        return pool_at(&calendar->far_events, number);
    }
    int64_t index = tick % CALENDAR_TICKS;
    calendar_slot *slot = &calendar->slots[index];
    uint32_t number = pool_take(&calendar->pages);
    *(slot->at ? &page_at(calendar, slot->last_page)->next : &slot->first_page) = number;
    slot->last_page = number;
    char *events = page_at(calendar, number)->events;
    slot->at = events + calendar->event_bytes;
    slot->end = events + PAGE_BYTES;
    calendar->busy[index / 64] |= 1ULL << index % 64;
    calendar->busy_words |= 1ULL << index / 64;
    return events;
}

/* The first busy slot from `index` on, round the ring. There must be one. */
static int64_t busy_slot_from(const event_calendar *calendar, int64_t index)
{
    uint64_t rest_of_word = calendar->busy[index / 64] >> index % 64;
    if (rest_of_word)
        return index + __builtin_ctzll(rest_of_word);
    uint64_t later_words = calendar->busy_words & ~1ULL << index / 64;
    int64_t word = __builtin_ctzll(later_words ? later_words : calendar->busy_words);
    return 64 * word + __builtin_ctzll(calendar->busy[word]);
}

int64_t calendar_next(const event_calendar *calendar)
{
    int64_t far = heap_least(&calendar->far);
    if (!calendar->busy_words)
        return far;
    int64_t index = calendar->today % CALENDAR_TICKS;
    return min64(far, calendar->today + (busy_slot_from(calendar, index) - index + CALENDAR_TICKS) % CALENDAR_TICKS);
}

static void take_bytes(event_calendar *calendar, const void *events, size_t bytes)
{
    LIST_RESERVE(calendar->taken, calendar->taken.count + bytes);
    memcpy(calendar->taken.at + calendar->taken.count, events, bytes);
    calendar->taken.count += (uint32_t)bytes;
}

static void take_slot(event_calendar *calendar, int64_t index)
{
    calendar_slot *slot = &calendar->slots[index];
    for (uint32_t number = slot->first_page, next = 0; number; number = next) {
        const calendar_page *page = page_at(calendar, number);
        next = number == slot->last_page ? 0 : page->next;
        take_bytes(calendar, page->events, next ? PAGE_BYTES : (size_t)(slot->at - page->events));
        pool_free(&calendar->pages, number);
    }
    *slot = (calendar_slot){0};
    if (!(calendar->busy[index / 64] &= ~(1ULL << index % 64)))
        calendar->busy_words &= ~(1ULL << index / 64);
}

void *calendar_take(event_calendar *calendar, int64_t tick, uint32_t *count)
{
    calendar->today = tick;
    calendar->taken.count = 0;
    while (heap_least(&calendar->far) == tick) {
        uint32_t number = heap_pop(&calendar->far).subject;
        take_bytes(calendar, pool_at(&calendar->far_events, number), calendar->event_bytes);
        pool_free(&calendar->far_events, number);
    }
    if (calendar->slots[tick % CALENDAR_TICKS].at)
        take_slot(calendar, tick % CALENDAR_TICKS);
    *count = calendar->taken.count ? calendar->taken.count / (uint32_t)calendar->event_bytes : 0;
    return calendar->taken.at;
}
