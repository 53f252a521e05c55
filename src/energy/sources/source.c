#include "energy/sources/source.h"

#include "energy/sources/nvml.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool has_name(const domain_list *list, const char *name)
{
    for (int i = 0; i < list->count; i++)
        if (strcmp(list->domains[i].name, name) == 0)
            return true;
    return false;
}

/* Adds a copy, under a name that is made unique. */
static void domains_add(domain_list *list, const energy_domain *domain, const char *name)
{
    if (list->count == MOST_DOMAINS) {
        if (domain->descriptor > 0)
            close(domain->descriptor);
        return;
    }
    energy_domain *added = &list->domains[list->count];
    *added = *domain;
    snprintf(added->name, sizeof added->name, "%.*s", DOMAIN_NAME_BYTES - 1, name);
    for (int copy = 2; has_name(list, added->name); copy++)
        snprintf(added->name, sizeof added->name, "%.32s#%d", name, copy);
    list->count++;
}

static sysfs_word read_line(const char *path)
{
    sysfs_word word = {""};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return word;
    if (read(file, word.text, sizeof word.text - 1) > 0)
        word.text[strcspn(word.text, "\n")] = '\0';
    close(file);
    return word;
}

sysfs_word sysfs_read_word(const char *folder, const char *file)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, file);
    return read_line(path);
}

static double read_file(const energy_domain *domain)
{
    sysfs_word word = read_line(domain->path);
    char *end = NULL;
    double count = (double)strtoull(word.text, &end, 10);
    return end != word.text && *word.text != '-' ? count : NAN;
}

void domains_add_numbered(domain_list *list, const energy_domain *domain, const char *kind, int number)
{
    char name[DOMAIN_NAME_BYTES];
    snprintf(name, sizeof name, "%s-%d", kind, number);
    domains_add(list, domain, name);
}

void domains_add_file(domain_list *list, energy_domain domain, const char *folder, const char *file, const char *name)
{
    domain.read = read_file;
    snprintf(domain.path, sizeof domain.path, "%s/%s", folder, file);
    if (access(domain.path, F_OK) == 0)
        domains_add(list, &domain, name);
}

static int compare_paths(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

void domains_visit(domain_list *list, const char *pattern, void (*visit)(domain_list *list, const char *path))
{
    char whole[PATH_MAX];
    snprintf(whole, sizeof whole, "%s/%s", list->sysfs, pattern);
    glob_t found;
    if (glob(whole, GLOB_NOSORT, NULL, &found) != 0)
        return;
    qsort(found.gl_pathv, found.gl_pathc, sizeof *found.gl_pathv, compare_paths);
    for (size_t i = 0; i < found.gl_pathc; i++)
        visit(list, found.gl_pathv[i]);
    globfree(&found);
}

static bool is_rival(const energy_domain *a, const energy_domain *b)
{
    return a->part == b->part && (a->part != PART_GPU || strcmp(a->vendor, b->vendor) == 0);
}

/* Of the sources that see a part, the first that can be read has it; or the first of all, if none can. */
static const char *owner_of(const domain_list *list, const bool *is_readable, const energy_domain *domain)
{
    const char *first = NULL;
    for (int i = 0; i < list->count; i++) {
        if (!is_rival(&list->domains[i], domain))
            continue;
        if (is_readable[i])
            return list->domains[i].source;
        first = first ? first : list->domains[i].source;
    }
    return first;
}

static void choose_total(domain_list *list)
{
    bool is_readable[MOST_DOMAINS];
    bool has[PART_COUNT] = {false};
    for (int i = 0; i < list->count; i++) {
        is_readable[i] = !isnan(list->domains[i].read(&list->domains[i]));
        has[list->domains[i].part] |= is_readable[i];
    }
    for (energy_domain *domain = list->domains; domain < list->domains + list->count; domain++) {
        if (domain->left_out)
            continue;
        if (owner_of(list, is_readable, domain) != domain->source)
            domain->left_out = "another source has it";
        else if (has[PART_NODE] && domain->part != PART_NODE)
            domain->left_out = "inside the node's counter";
        else if (domain->part == PART_PLATFORM && has[PART_PACKAGE])
            domain->left_out = "contains the packages";
        else if ((domain->part == PART_PACKAGE || domain->part == PART_MEMORY) && has[PART_PLATFORM] &&
                 !has[PART_PACKAGE])
            domain->left_out = "inside psys";
    }
}

void domains_open(const char *sysfs, domain_list *list)
{
    list->sysfs = sysfs;
    list->count = 0;
    cray_find(list);
    powercap_find(list);
    perf_find(list);
    nvml_find(list);
    amd_smi_find(list);
    hwmon_find(list);
    choose_total(list);
}

void domains_close(domain_list *list)
{
    for (int i = 0; i < list->count; i++)
        if (list->domains[i].descriptor > 0)
            close(list->domains[i].descriptor);
    nvml_close(list->nvml);
    amd_smi_close(list->amd_smi);
}
