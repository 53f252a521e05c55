#include "energy/reading.h"

#include <math.h>
#include <string.h>

static void add_domain(energy_reading *sum, const domain_reading *more)
{
    for (domain_reading *domain = sum->domains; domain < sum->domains + sum->domain_count; domain++) {
        if (strcmp(domain->name, more->name) == 0) {
            double joules = domain->joules + more->joules;
            *domain = more->state > domain->state ? *more : *domain;
            domain->joules = joules;
            return;
        }
    }
    if (sum->domain_count < MOST_DOMAINS)
        sum->domains[sum->domain_count++] = *more;
}

void reading_add(energy_reading *sum, const energy_reading *more)
{
    if (sum->nodes == 0 || more->nodes == 0) {
        *sum = more->nodes > 0 ? *more : *sum;
        return;
    }
    sum->seconds = fmax(sum->seconds, more->seconds);
    sum->joules += more->joules;
    sum->origin = more->origin > sum->origin ? more->origin : sum->origin;
    sum->nodes += more->nodes;
    sum->is_partial |= more->is_partial;
    sum->period = fmax(sum->period, more->period);
    if (!*sum->remedy)
        memcpy(sum->remedy, more->remedy, sizeof sum->remedy);
    for (int i = 0; i < more->domain_count; i++)
        add_domain(sum, &more->domains[i]);
}

void reading_rescale(energy_reading *reading, double seconds)
{
    double factor = seconds / reading->seconds;
    reading->seconds = seconds;
    reading->joules *= factor;
    for (int i = 0; i < reading->domain_count; i++)
        reading->domains[i].joules *= factor;
}

bool reading_is_coarse(const energy_reading *reading)
{
    return reading->origin == ORIGIN_MEASURED && reading->seconds < 10 * reading->period;
}

const char *domain_state_name(domain_state state)
{
    return (const char *[]){"read", "too brief", "stuck", "unreadable"}[state];
}
