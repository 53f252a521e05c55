#include "energy/counter.h"

#include <math.h>

/* No domain whose counter wraps draws more. At that, none wraps twice in the longest gap: AMD's holds 65 kJ. */
static const double most_watts = 2000;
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

/* A fall is a wrap only if the domain could have drawn the rest of the range since the count was last new. */
static bool was_reset(const energy_counter *counter, const energy_domain *domain, double raw, double now)
{
    const double leeway = 0.1; /* a reading may be older than its time says */
    double seconds = now - counter->last_change + domain->period + leeway;
    double wrapped = raw + domain->range - counter->last;
    return raw < counter->last && (wrapped < 0 || wrapped * domain->scale > most_watts * seconds);
}

static void advance_energy(energy_counter *counter, const energy_domain *domain, double raw, double now)
{
    double step = raw - counter->last + (raw < counter->last ? domain->range : 0);
    if (was_reset(counter, domain, raw, now))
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
    if (!counter->has_begun)
        counter->last_change = now;
    counter->has_begun = true;
    counter->last = raw;
    counter->last_time = now;
}

double counter_period(const energy_counter *counter, const energy_domain *domain)
{
    bool is_seen = counter->changes > 2 && 4 * counter->repeats > counter->changes;
    return is_seen ? fmax(mean_change_time(counter), domain->period) : domain->period;
}
