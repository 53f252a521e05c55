#include "cli/energy_text.h"

#include "base/arith.h"
#include "base/units.h"

#include <math.h>
#include <string.h>

energy_phrase energy_describe(const energy_reading *reading)
{
    energy_phrase phrase = {"unknown"};
    char nodes[32] = "";
    if (reading->nodes > 1)
        snprintf(nodes, sizeof nodes, " on %d nodes", reading->nodes);
    if (!isnan(reading->joules))
        snprintf(phrase.text, sizeof phrase.text, "%s at %s, %s%s%s",
                 units_format_prefixed(reading->joules, 4, "J").text,
                 units_format_prefixed(reading->joules / reading->seconds, 4, "W").text, origin_name(reading->origin),
                 reading->is_partial ? " in part" : "", nodes);
    return phrase;
}

void energy_print_domains(const energy_reading *reading)
{
    if (reading->domain_count > 0)
        printf("\n%-24s %-9s %11s %10s  %s\n", "Domain", "Source", "Energy", "Power", "In the total");
    for (const domain_reading *domain = reading->domains; domain < reading->domains + reading->domain_count; domain++) {
        bool is_read = domain->state == DOMAIN_READ;
        printf("%-24s %-9s %11s %10s  %s%s\n", domain->name, domain->source,
               is_read ? units_format_prefixed(domain->joules, 4, "J").text : domain_state_name(domain->state),
               is_read ? units_format_prefixed(domain->joules / reading->seconds, 4, "W").text : "-",
               *domain->left_out ? "no: " : "yes", domain->left_out);
    }
}

/* Such as "package-0 is stuck, and so is 1 more". Empty if all that belongs in the total was read. */
static energy_phrase describe_faults(const energy_reading *reading)
{
    const domain_reading *first = NULL;
    int count = 0;
    for (const domain_reading *domain = reading->domains; domain < reading->domains + reading->domain_count; domain++) {
        const char *state = domain_state_name(domain->state);
        if (domain->state != DOMAIN_READ && (!*domain->left_out || strcmp(domain->left_out, state) == 0) &&
            count++ == 0)
            first = domain;
    }
    energy_phrase phrase = {""};
    if (!first)
        return phrase;
    int used = snprintf(phrase.text, sizeof phrase.text, "%s %s%s", first->name,
                        first->state == DOMAIN_TOO_BRIEF ? "did not move in so short a time" : "is ",
                        first->state == DOMAIN_TOO_BRIEF ? "" : domain_state_name(first->state));
    if (count > 1)
        snprintf(phrase.text + used, sizeof phrase.text - used, " (%d counters failed in all)", count);
    return phrase;
}

void energy_note_launcher(const invocation *call, const char *better)
{
    static const char *const launchers[] = {"mpirun", "mpiexec", "srun", "aprun", "jsrun"};
    for (int i = 0; i < COUNT_OF(launchers); i++)
        if (strncmp(basename(call->program[0]), launchers[i], strlen(launchers[i])) == 0)
            command_note(call, "Only this node is metered. If the job has others, use: %s ... %s -- PROGRAM",
                         launchers[i], better);
}

void energy_explain(const invocation *call, const energy_reading *reading)
{
    energy_phrase faults = describe_faults(reading);
    const char *remedy = reading->remedy;
    if (isnan(reading->joules) && !*faults.text)
        command_note(call,
                     "Energy is unknown: no counter was found. On bare metal, modprobe intel_rapl_msr gives RAPL's; or "
                     "give --machine FILE for a modelled figure.");
    else if (isnan(reading->joules))
        command_note(call, "Energy is unknown: %s. %s%s%sGive --machine FILE for a modelled figure.", faults.text,
                     *remedy ? "To read it: " : "", remedy, *remedy ? ". " : "");
    else if (reading->is_partial)
        command_note(call, "The energy is only a part: %s.%s%s", faults.text, *remedy ? " To read it: " : "", remedy);
    if (!isnan(reading->joules) && reading_is_coarse(reading))
        command_note(call, "The energy is coarse: a counter moves only every %s.",
                     units_format_prefixed(reading->period, 2, "s").text);
}
