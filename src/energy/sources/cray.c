/* HPE Cray's pm_counters: whole joules, about ten times a second. */
#include "energy/sources/source.h"

#include <stdio.h>
#include <string.h>

static void add_counter(domain_list *list, const char *path)
{
    const char *file = basename(path);
    char folder[DOMAIN_PATH_BYTES];
    char name[DOMAIN_NAME_BYTES] = "node";
    snprintf(folder, sizeof folder, "%.*s", (int)(file - path - 1), path);
    energy_domain domain = {.source = "cray", .part = PART_NODE, .scale = 1, .period = 0.1};
    if (strcmp(file, "energy") != 0) {
        snprintf(name, sizeof name, "node/%.*s", (int)strcspn(file, "_"), file);
        domain.part = PART_OTHER;
        domain.left_out = "inside the node's counter";
    }
    domains_add_file(list, domain, folder, file, name);
}

void cray_find(domain_list *list)
{
    domains_visit(list, "cray/pm_counters/energy", add_counter);
    domains_visit(list, "cray/pm_counters/*_energy", add_counter);
}
