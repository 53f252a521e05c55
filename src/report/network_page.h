/* One HTML page that needs nothing else: power over time, and the network's links under a time slider. */
#ifndef MARTLET_REPORT_NETWORK_PAGE_H
#define MARTLET_REPORT_NETWORK_PAGE_H

#include "report/film.h"
#include "report/network_map.h"

#include <stdio.h>

/* Watts, or NaN with no model; and two shares of the links' time. */
typedef enum { CURVE_NETWORK_WATTS, CURVE_NODE_WATTS, CURVE_LOAD, CURVE_IDLE, CURVE_VALUES } curve_value;

typedef struct {
    const char *title, *subtitle;
    const network_map *map;
    double link_watts;        /* the most that a link draws */
    const value_film *curves; /* of CURVE_VALUES */
    const value_film *links;  /* of SHOWN_VALUES for each link */
} network_page;

/* As many as keep the page to a size that browsers open quickly. */
int network_page_frames(const network_map *map);

/* A failure shows as the stream's. */
void network_page_write(const network_page *page, FILE *out);

#endif
