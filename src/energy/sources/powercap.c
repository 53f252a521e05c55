/* RAPL through the kernel's powercap zones, on Intel and AMD. A zone is known by its name, never by its number. */
#include "base/text_file.h"
#include "energy/sources/source.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* AMD counts in 2^-16 J, so its zones wrap at 65.5 kJ; an Intel package's wraps at 262 kJ. */
static bool has_amd_range(const energy_domain *zone)
{
    return fabs(zone->range * zone->scale / 65536 - 1) < 1e-3;
}

/* Some kernels list each AMD die with its socket's one counter. Intel's dies have counters of their own. */
static bool mirrors_earlier_die(const domain_list *list, const char *folder, const energy_domain *zone,
                                const char *name)
{
    const char *die = strstr(name, "-die-");
    for (const energy_domain *other = list->domains; die && other < list->domains + list->count; other++) {
        if (other->part != PART_PACKAGE || strncmp(other->name, name, die - name + strlen("-die-")) != 0)
            continue;
        double difference = other->read(other) - text_file_number(folder, "energy_uj", "", NAN);
        if (has_amd_range(zone) || fabs(difference) * zone->scale < 1)
            return true;
    }
    return false;
}

static void classify(const domain_list *list, const char *folder, const char *name, energy_domain *zone)
{
    if (strstr(basename(folder), "mmio"))
        zone->left_out = "repeats another zone";
    else if (mirrors_earlier_die(list, folder, zone, name))
        zone->left_out = "mirrors its socket's first die";
    else if (strncmp(name, "package", strlen("package")) == 0)
        zone->part = PART_PACKAGE;
    else if (strcmp(name, "dram") == 0)
        zone->part = PART_MEMORY;
    else if (strncmp(name, "psys", strlen("psys")) == 0)
        zone->part = PART_PLATFORM;
    else
        zone->left_out = strstr(name, "core") ? "inside its package" : "an unknown zone";
}

static void add_zone(domain_list *list, const char *folder)
{
    energy_domain zone = {
        .source = "powercap",
        .part = PART_OTHER,
        .remedy = "as root, chmod a+r /sys/class/powercap/intel-rapl:*/energy_uj",
        .scale = 1e-6,
        .range = text_file_number(folder, "max_energy_range_uj", "", 0),
        .period = 1e-3,
    };
    sysfs_word name = sysfs_read_word(folder, "name");
    classify(list, folder, name.text, &zone);

    const char *file = basename(folder);
    char parent[DOMAIN_PATH_BYTES]; /* intel-rapl:0:1 is in intel-rapl:0 */
    snprintf(parent, sizeof parent, "%s/class/powercap/%.*s", list->sysfs, (int)(strrchr(file, ':') - file), file);
    sysfs_word parent_name = sysfs_read_word(parent, "name");
    char whole_name[3 * DOMAIN_NAME_BYTES];
    snprintf(whole_name, sizeof whole_name, "%s%s%s%s", strstr(file, "mmio") ? "mmio/" : "", parent_name.text,
             *parent_name.text ? "/" : "", name.text);
    domains_add_file(list, zone, folder, "energy_uj", whole_name);
}

/* The class folder links to the inner zones too, but a copy of it may have them only inside their packages. */
static void add_unlinked_zone(domain_list *list, const char *folder)
{
    char link[DOMAIN_PATH_BYTES];
    snprintf(link, sizeof link, "%s/class/powercap/%s", list->sysfs, basename(folder));
    if (access(link, F_OK) != 0)
        add_zone(list, folder);
}

void powercap_find(domain_list *list)
{
    domains_visit(list, "class/powercap/intel-rapl:*", add_zone);
    domains_visit(list, "class/powercap/intel-rapl:*/intel-rapl:*", add_unlinked_zone);
    domains_visit(list, "class/powercap/intel-rapl-mmio:*", add_zone);
}
