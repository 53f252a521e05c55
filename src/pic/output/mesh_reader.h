/* Reading fields and moments for output, as whole lines along x. Every call is collective. */
#ifndef MARTLET_PIC_OUTPUT_MESH_READER_H
#define MARTLET_PIC_OUTPUT_MESH_READER_H

#include "pic/pencils.h"
#include "pic/simulation.h"

typedef struct {
    pic_simulation *simulation;
    pencil_layout layout; /* this rank's lines */
    pencil_route route;
    device_buffer samples;
    float complex *values, *spare;
} mesh_reader;

/* Samples E and B. It must be closed even on failure. */
martlet_status mesh_reader_open(pic_simulation *simulation, mesh_reader *reader);
void mesh_reader_close(mesh_reader *reader);

/* The lines last until the next call. */
const float *mesh_read_field(mesh_reader *reader, int component);
const float *mesh_read_moment(mesh_reader *reader, pic_moment moment);

#endif
