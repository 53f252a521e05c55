/* Sources of energy readings. Each lists the domains that it can see, and says which part of the node each covers. */
#ifndef MARTLET_ENERGY_SOURCE_H
#define MARTLET_ENERGY_SOURCE_H

#include <stdbool.h>
#include <stdint.h>

enum { MOST_DOMAINS = 96, DOMAIN_NAME_BYTES = 48, DOMAIN_PATH_BYTES = 512 };

/* A platform holds the packages and memory, and a node holds everything. */
typedef enum { PART_NODE, PART_PLATFORM, PART_PACKAGE, PART_MEMORY, PART_GPU, PART_OTHER, PART_COUNT } domain_part;

typedef struct energy_domain energy_domain;
struct energy_domain {
    char name[DOMAIN_NAME_BYTES];
    const char *source;
    domain_part part;
    const char *left_out; /* why it is not in the total; NULL if it is */
    const char *remedy;   /* for when it cannot be read */
    const char *vendor;   /* of a GPU, since two sources may see the same ones */

    /* A count that `scale` turns into joules, or into watts if `is_power`. NaN if it cannot be read. */
    double (*read)(const energy_domain *domain);
    double scale;
    bool is_power;
    double range;  /* where the count wraps; 0 if it never does */
    double period; /* between updates, in seconds, as far as that is documented */

    char path[DOMAIN_PATH_BYTES];
    int descriptor; /* 0 if it has none */
    void *library, *device;
};

typedef struct {
    const char *sysfs;
    energy_domain domains[MOST_DOMAINS];
    int count;
    void *nvml, *amd_smi;
} domain_list;

/* Lists every source's domains, and leaves out of the total all that would count some energy twice. */
void domains_open(const char *sysfs, domain_list *list);
void domains_close(domain_list *list);

/* The rest is for the sources. */

/* Adds a copy, under a name of its kind and number. */
void domains_add_numbered(domain_list *list, const energy_domain *domain, const char *kind, int number);

/* Adds a domain that reads the number at the start of a file, if there is such a file. */
void domains_add_file(domain_list *list, energy_domain domain, const char *folder, const char *file, const char *name);

/* Calls `visit` for each path under sysfs that matches a pattern, with numbers in their natural order. */
void domains_visit(domain_list *list, const char *pattern, void (*visit)(domain_list *list, const char *path));

typedef struct {
    char text[DOMAIN_NAME_BYTES];
} sysfs_word;

/* A file's first line; empty if there is none. */
sysfs_word sysfs_read_word(const char *folder, const char *file);

void cray_find(domain_list *list);
void powercap_find(domain_list *list);
void perf_find(domain_list *list);
void nvml_find(domain_list *list);
void amd_smi_find(domain_list *list);
void hwmon_find(domain_list *list);
void amd_smi_close(void *library);

#endif
