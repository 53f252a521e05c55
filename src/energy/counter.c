#include "energy/counter.h"

#include <math.h>

/* No counter wraps twice in this long: AMD's takes 65 s at a kilowatt. */
static const double longest_gap = 30;

/* A counter has stalled if, having changed so many times, it stands for this many periods and seconds. */
enum { RUNNING_CHANGES = 10, STALL_PERIODS = 20, STALL_SECONDS = 2 };

static double mean_change_time(const energy_counter *counter)
{
    return (counter->last_change - counter->first_change) / (double)(counter->changes - 1);
}

static void note_change(energy_counter *counter, double now)
{
    if (counter->changes++ == 0)
        counter->first_change = now;
    counter->last_change = now;
}

static void note_repeat(energy_counter *counter, double now)
{
    counter->repeats++;
    if (counter->changes >= RUNNING_CHANGES &&
        now - counter->last_change > fmax(STALL_SECONDS, STALL_PERIODS * mean_change_time(counter)))
        counter->stalls++;
}

static void advance_energy(energy_counter *counter, const energy_domain *domain, double raw, double now)
{
    double step = raw - counter->last + (raw < counter->last ? domain->range : 0);
    if (step < 0) /* it was reset */
        counter->lapses++;
    else
        counter->joules += step * domain->scale;
    if (raw != counter->last)
        note_change(counter, now);
    else
        note_repeat(counter, now);
}

void counter_advance(energy_counter *counter, const energy_domain *domain, double raw, double now)
{
    counter->has_missed = isnan(raw);
    if (counter->has_missed)
        return;
    if (counter->has_begun) {
        double gap = now - counter->last_time;
        counter->lapses += gap > longest_gap && (domain->is_power || domain->range > 0);
        if (domain->is_power)
            counter->joules += (counter->last + raw) / 2 * domain->scale * gap;
        else
            advance_energy(counter, domain, raw, now);
    }
    counter->has_begun = true;
    counter->last = raw;
    counter->last_time = now;
}

double counter_period(const energy_counter *counter, const energy_domain *domain)
{
    bool is_seen = counter->changes > 2 && 4 * counter->repeats > counter->changes;
    return is_seen ? fmax(mean_change_time(counter), domain->period) : domain->period;
}
