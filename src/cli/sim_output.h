/* What martlet sim --out writes: tables as the run goes on (sim_tables.c), and pictures at its end (sim_pictures.c). */
#ifndef MARTLET_CLI_SIM_OUTPUT_H
#define MARTLET_CLI_SIM_OUTPUT_H

#include "base/output_file.h"
#include "report/boxfish.h"
#include "report/film.h"
#include "report/network_map.h"
#include "sim/simulation.h"

typedef enum { DETAIL_NONE, DETAIL_ROUTERS, DETAIL_LINKS } chunk_detail;

/* The last two only at that detail. */
enum { TABLE_RANKS, TABLE_LINKS, TABLE_ROUTERS, TABLE_POWER, TABLE_ROUTER_CHUNKS, TABLE_LINK_CHUNKS, TABLE_COUNT };
enum { FILE_PAGE = TABLE_COUNT, FILE_BOXFISH, FILE_COUNT = FILE_BOXFISH + BOXFISH_FILES };

/* Set the first five, and leave the rest as zeros. */
typedef struct {
    const char *folder, *title, *subtitle;
    chunk_detail detail;
    const sim_job *job;

    const network_topology *topology;
    output_file files[FILE_COUNT]; /* the tables first; all are drafts until the end */
    bool has_set_aside;            /* an earlier run's files */
    int64_t chunks;
    sim_time length;
    link_times *totals; /* by link */
    network_map map;
    float *shown; /* SHOWN_VALUES for each link */
    value_film curves, links;
} sim_output;

/* Sets all of the observer but its progress, with the output as the context. */
void sim_output_observe(sim_output *output, sim_observer *observer);
martlet_status sim_output_close(sim_output *output, martlet_status so_far);

/* For a router whose links spent a length of time so. */
double sim_router_watts(const sim_output *output, const link_times *all_links, sim_time length, uint32_t router);

martlet_status sim_pictures_open(sim_output *output);
void sim_pictures_add(sim_output *output, const sim_chunk *chunk);
martlet_status sim_pictures_write(sim_output *output);
void sim_pictures_close(sim_output *output);

#endif
