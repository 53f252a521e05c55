#include "sim/power/idle.h"

static struct {
    sleep_plan plan;
    bool has_budget;
    gap_listener *listener;
    idle_totals totals;
} idle;

static sleep_state timed(const sleep_costs *costs, bool is_used)
{
    return (sleep_state){is_used ? time_from_seconds(costs->idle_after) : END_OF_TIME, time_from_seconds(costs->sleep),
                         time_from_seconds(costs->wake)};
}

void idle_open(const network_power *power, uint32_t links, uint32_t nodes, gap_listener *listener)
{
    idle = (__typeof__(idle)){{timed(&power->fast_wake, power->low_power_idle && power->fast_wake.link_idle > 0),
                               timed(&power->deep, power->low_power_idle)},
                              power->low_power_idle && power->slowdown_percent > 0,
                              listener};
    if (idle.has_budget)
        budgets_open(idle.plan, power->slowdown_percent / 100, links, nodes);
}

void idle_close(void)
{
    budgets_close();
}

/* Returns the delay at the gap's end. Traffic that finds a link falling asleep waits for that too. */
static inline sim_time follow_gap(const sleep_plan *plan, range gap, range in[LINK_STATES])
{
    sim_time dozes = gap.begin + plan->light.timeout;
    sim_time sleeps = gap.begin + plan->deep.timeout;
    in[LINK_QUIET] = gap;
    in[LINK_FAST_WAKE] = (range){dozes + plan->light.sleep, min64(gap.end, sleeps)};
    in[LINK_DEEP_SLEEP] = (range){sleeps + plan->deep.sleep, gap.end};
    if (gap.end > sleeps)
        return max64(in[LINK_DEEP_SLEEP].begin - gap.end, 0) + plan->deep.wake;
    return gap.end > dozes ? max64(in[LINK_FAST_WAKE].begin - gap.end, 0) + plan->light.wake : 0;
}

static inline sim_time end_gap(const sleep_plan *plan, range gap, range in[LINK_STATES])
{
    sim_time delay = follow_gap(plan, gap, in);
    idle.totals.in[LINK_FAST_WAKE] += max64(range_size(in[LINK_FAST_WAKE]), 0);
    idle.totals.in[LINK_DEEP_SLEEP] += max64(range_size(in[LINK_DEEP_SLEEP]), 0);
    return delay;
}

static sleep_plan plan_for(uint32_t link, sim_time quiet_since)
{
    return idle.has_budget ? budget_plan(link, quiet_since) : idle.plan;
}

__attribute__((noinline)) static sim_time wake_and_tell(uint32_t link, range gap)
{
    range in[LINK_STATES];
    sleep_plan plan = plan_for(link, gap.begin);
    sim_time delay = end_gap(&plan, gap, in);
    if (idle.has_budget)
        budget_learn(link, gap, delay);
    if (idle.listener)
        idle.listener(link, in);
    return delay;
}

sim_time link_wake(uint32_t link, range gap)
{
    range in[LINK_STATES];
    return idle.has_budget || idle.listener ? wake_and_tell(link, gap) : end_gap(&idle.plan, gap, in);
}

void link_gap_so_far(uint32_t link, range gap, range in[LINK_STATES])
{
    sleep_plan plan = plan_for(link, gap.begin);
    follow_gap(&plan, gap, in);
}

idle_totals idle_totals_so_far(void)
{
    return idle.totals;
}
