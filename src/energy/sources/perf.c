/* RAPL through perf's power events, which an administrator can open to users without opening powercap. */
#include "base/arith.h"
#include "base/text_file.h"
#include "energy/sources/source.h"

#include <linux/perf_event.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static double read_event(const energy_domain *domain)
{
    uint64_t count = 0;
    return domain->descriptor > 0 && read(domain->descriptor, &count, sizeof count) == sizeof count ? (double)count
                                                                                                    : NAN;
}

/* The PMU's cpumask, such as 0,36 or 0-1, has one processor for each package. */
static void add_event(domain_list *list, const char *pmu, const char *event, energy_domain domain, const char *name)
{
    char file[64];
    snprintf(file, sizeof file, "events/%s", event);
    double config = text_file_number(pmu, file, "event=", -1);
    snprintf(file, sizeof file, "events/%s.scale", event);
    domain.scale = text_file_number(pmu, file, "", 0);
    double type = text_file_number(pmu, "type", "", -1);
    if (config < 0 || domain.scale <= 0 || type < 0)
        return;
    struct perf_event_attr attributes = {.type = (uint32_t)type, .size = sizeof attributes, .config = (uint64_t)config};
    sysfs_word mask = sysfs_read_word(pmu, "cpumask");
    int package = 0;
    for (char *next = mask.text; *next >= '0' && *next <= '9'; next += *next == ',') {
        long cpu = strtol(next, &next, 10);
        long last = *next == '-' ? strtol(next + 1, &next, 10) : cpu;
        for (; cpu <= last && package < MOST_DOMAINS; cpu++) {
            domain.descriptor = (int)syscall(SYS_perf_event_open, &attributes, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);
            domains_add_numbered(list, &domain, name, package++);
            if (domain.part == PART_PLATFORM) /* there is one, whichever package is asked */
                return;
        }
    }
}

static void add_pmu(domain_list *list, const char *pmu)
{
    static const struct {
        const char *event, *name;
        domain_part part;
    } events[] = {
        {"energy-pkg", "perf/package", PART_PACKAGE},
        {"energy-ram", "perf/dram", PART_MEMORY},
        {"energy-psys", "perf/psys", PART_PLATFORM},
    };
    for (int i = 0; i < COUNT_OF(events); i++) {
        energy_domain domain = {
            .source = "perf",
            .part = events[i].part,
            .remedy = "as root, sysctl kernel.perf_event_paranoid=0",
            .read = read_event,
            .period = 1e-3,
        };
        add_event(list, pmu, events[i].event, domain, events[i].name);
    }
}

void perf_find(domain_list *list)
{
    domains_visit(list, "bus/event_source/devices/power", add_pmu);
}
