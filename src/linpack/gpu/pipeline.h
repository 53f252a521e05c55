/*
 * Updates a matrix in host memory on one accelerator, a patch at a time. While one patch is multiplied, the next is
 * copied in and the last is copied out. Data crosses the link as the host stores it, and is rearranged on the device.
 */
#ifndef MARTLET_LINPACK_GPU_PIPELINE_H
#define MARTLET_LINPACK_GPU_PIPELINE_H

#include "linpack/gpu/program.h"

enum { PIPELINE_SLOTS = 4 };

/* The host's matrix. */
typedef struct {
    lu_layout layout;
    const lu_kernels *kernels;
    lu_matrix *matrix;
    lu_storage storage;
} streamed_matrix;

/* An accelerator's part of one update. Its rows begin at a whole tile of the panel. */
typedef struct {
    lu_panel panel;
    range rows, columns; /* local; the columns shrink as they are queued */
    int64_t group_end;   /* of the columns whose patches are being queued; 0 before the first */
    int64_t next_row;
    device_event last; /* the accelerator's event for the patches queued so far */
} streamed_part;

typedef struct {
    accelerator_memory c, l, u;
    device_event emptied;
} pipeline_slot;

typedef struct {
    gpu_program program;
    const streamed_matrix *host;
    int64_t most_rows, most_columns; /* of a patch */
    pipeline_slot slots[PIPELINE_SLOTS];
    pipeline_slot work; /* the product, and the operands by rows */
    int next_slot;
    const streamed_part *u_owner; /* whose U is in `work` */
} gpu_pipeline;

/* Takes the largest patches that suit the accelerator's memory. To be destroyed even on failure. */
martlet_status pipeline_create(const gpu_program *program, const streamed_matrix *host, gpu_pipeline *self);
void pipeline_destroy(gpu_pipeline *self);

/* The widest block that leaves room for useful patches in this much memory. */
int64_t pipeline_widest_block(double memory, int64_t element_bytes);

static inline bool part_is_queued(const streamed_part *part)
{
    return range_size(part->columns) == 0 || range_size(part->rows) == 0;
}

/* Queues as many of the part's patches as there are free slots. The part must stay at its address. */
void pipeline_feed(gpu_pipeline *self, streamed_part *part);

#endif
