/*
 * Some of a rank's tiles on an accelerator. The CPU's state stays their home: a tile whose neighbour is not in the
 * batch gets its mail from there before a step, and leaves its publication there afterwards.
 */
#ifndef MARTLET_PIC_GPU_BATCH_H
#define MARTLET_PIC_GPU_BATCH_H

#include "node/accelerator.h"
#include "pic/cpu/state.h"
#include "pic/gpu/layout.h"

typedef enum {
    KERNEL_GATHER_E,
    KERNEL_ADVANCE_B,
    KERNEL_TAKE_ARRIVALS,
    KERNEL_PUSH,
    KERNEL_PUBLISH,
    KERNELS
} kernel_id;

/* In the order that the kernels take them. */
enum { ON_RULES, ON_ENVELOPES, ON_PLACES, ON_FIELDS, ON_LISTS, ON_ROWS, ON_MAIL, ON_TALLIES, BUFFERS };

typedef struct {
    pic_state *state;
    accelerator *device;
    void *const *kernels;
    range tiles; /* a slot for each */

    bool is_fresh; /* it has not stepped yet, so all its arrivals are still at home */
    int parity;    /* of its last step */
    accelerator_memory memory[BUFFERS];
    slot_place *places;
    slot_list *lists;
    particle_word *mail, *staging;
    int64_t contribution_words; /* at the start of the mail */
    int64_t mail_words, mail_room, staging_room;
    double *tallies; /* one slot's */
} tile_batch;

/* The most that a tile will take of an accelerator's memory. */
double batch_tile_bytes(const pic_state *state, int64_t tile);

/* The first four members must be set. Copies the tiles out. The batch must be closed even on failure. */
martlet_status batch_send(tile_batch *batch);
void batch_close(tile_batch *batch);

/* Gathers a step's mail, and says whether the lists have room for it. A fresh batch always has. */
martlet_status batch_prepare(tile_batch *batch, bool *fits);
martlet_status batch_step(tile_batch *batch, const pic_pass *pass, int thread);

/* Makes the tiles whole at home, after a step. */
martlet_status batch_fetch(tile_batch *batch);

/* For the batch's own files. */
static inline slot_list *batch_list(const tile_batch *batch, int64_t slot, int species)
{
    return &batch->lists[slot * batch->state->deck->species_count + species];
}

static inline int batch_tally_count(const pic_deck *deck)
{
    return tally_count(deck) + deck->species_count; /* and each species' kinetic energy */
}

int batch_slot_components(const pic_deck *deck);
void batch_copy(const tile_batch *batch, bool to_device, int buffer, int64_t offset, void *host, int64_t bytes);
void batch_copy_fields(const tile_batch *batch, bool to_device, int64_t slot, int part, void *host, int components);
void batch_copy_kept_fields(const tile_batch *batch, bool to_device, int64_t slot);
void batch_fetch_tallies(const tile_batch *batch, int64_t slot);
martlet_status batch_fetch_publication(tile_batch *batch, int64_t slot);

#endif
