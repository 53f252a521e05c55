/*
 * Low-power idle. Nothing happens when a link falls quiet: what it did in the gap is worked out when the gap ends,
 * from its timeouts. It goes to sleep, and wakes, at active power.
 */
#ifndef MARTLET_SIM_POWER_IDLE_H
#define MARTLET_SIM_POWER_IDLE_H

#include "node/machine.h"
#include "sim/power/budget.h"

/* Times in a gap. The first includes the others. */
typedef enum { LINK_QUIET, LINK_FAST_WAKE, LINK_DEEP_SLEEP, LINK_STATES } link_state;

/* What a link spends in each state. */
typedef struct {
    sim_time in[LINK_STATES];
} link_times;

/* Sums over links outgrow 64 bits. */
typedef struct {
    __int128 in[LINK_STATES];
} idle_totals;

/* Is told when a link was in each state, for each gap that has ended. A range may be empty, or even reversed. */
typedef void gap_listener(uint32_t link, const range in[LINK_STATES]);

/* The mean power of a link that spends such shares of its time in each state of low-power idle. */
static inline double link_watts(const network_power *power, double fast_wake_share, double deep_sleep_share)
{
    return power->link_active * (1 - fast_wake_share - deep_sleep_share) +
           power->fast_wake.link_idle * fast_wake_share + power->deep.link_idle * deep_sleep_share;
}

/* `listener` may be NULL. */
void idle_open(const network_power *power, uint32_t links, uint32_t nodes, gap_listener *listener);
void idle_close(void);

/* Ends a gap, and returns how long the traffic must wait. */
sim_time link_wake(uint32_t link, range gap);

/* When a link is in each state, in a gap that still lasts. */
void link_gap_so_far(uint32_t link, range gap, range in[LINK_STATES]);

/* Over the gaps that have ended. */
idle_totals idle_totals_so_far(void);

#endif
