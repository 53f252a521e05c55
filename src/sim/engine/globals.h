/* Memory of which each rank has its own version, at one address: the program's globals. */
#ifndef MARTLET_SIM_ENGINE_GLOBALS_H
#define MARTLET_SIM_ENGINE_GLOBALS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    char *start;
    size_t bytes;
    size_t initial_bytes; /* every rank starts with these as they are now, and with zeros after them */
    bool has_own_pages;   /* but for constants */
} global_region;

/* Before any rank runs. */
void globals_add(global_region region, int32_t ranks);

/* Puts the rank's versions in place, unless they are there already. */
void globals_switch_to(int32_t rank);

/* Leaves the small regions as they were at first. */
void globals_close(void);

#endif
