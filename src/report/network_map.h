/* A network, as its pictures need it. */
#ifndef MARTLET_REPORT_NETWORK_MAP_H
#define MARTLET_REPORT_NETWORK_MAP_H

#include <stdint.h>

/* What is shown of a link: two shares of the time, and its power. */
typedef enum { SHOWN_LOAD, SHOWN_IDLE, SHOWN_WATTS, SHOWN_VALUES } shown_value;

/* Link number router * degree + port leaves that router. */
typedef struct {
    const char *topology; /* torus, mesh, fat-tree or dragonfly */
    int64_t routers, degree;
    int dims;
    uint32_t *places;  /* `dims` coordinates for each router */
    int32_t *far_ends; /* the router that each link leads to, or -1 */
} network_map;

#endif
