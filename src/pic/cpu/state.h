/* The CPU's form of a rank's plasma, and the parts of a tile's pass. */
#ifndef MARTLET_PIC_CPU_STATE_H
#define MARTLET_PIC_CPU_STATE_H

#include "node/cpu_device.h"
#include "pic/cpu/microkernels.h"
#include "pic/kernels.h"
#include "pic/rules/host.h"

#include "pic/rules/chance.h"
#include "pic/rules/scope.h"

/* What a tile offers its neighbours after a pass. It has two, so that they can read one while it writes the other. */
typedef struct {
    node_values *field;
    particle_word *rows;     /* the particles that left, by species and then by direction */
    int64_t row_room;        /* in words, as is the next */
    int64_t *starts;         /* of each species and direction, and one entry past the last */
    const void *first_chunk; /* only to be prefetched: its tile may be under way on another thread */
    int64_t chunk_bytes;
} publication;

typedef struct {
    publication published[2];
    tile_frame frame;
    float *lagging_b; /* half a step behind E */
    float *external;  /* E and then B, if the deck has any */
    float *memories;  /* of a PML, if the frame has one */
    particle_list *species;
    double *sums, *tallies, peaks[PEAK_COUNT], seconds;
    uint64_t checksum;
} cpu_tile;

/* One thread's working space. It stays in that core's cache from tile to tile. */
typedef struct {
    _Alignas(CACHE_LINE) memory_block memory;
    node_values *sums;
    node_values *flows;  /* zero between tiles */
    float *e, *b, *felt; /* the last is both, with the external fields */
    float *cells, *edges, *corners, *density;
    int32_t *coordinates[3];
    const void **lines; /* room for prefetch_room */
    prefetch_list wanted;
    int32_t *indices; /* of the leavers, or for collisions */
    int64_t index_room;
} tile_workspace;

enum { POOLS = 4 }; /* for species with and without weights, and IDs */

struct pic_state {
    compute_device *device;
    const particle_kernels *on_particles;
    const field_kernels *on_fields;
    const pic_deck *deck;
    const pic_domain *domain;
    const pic_sampler *sampler;
    const pic_rulebook *rulebook;
    double inverse_spacing[3];
    range numbers; /* of the tiles below */
    int64_t passes;

    memory_block storage; /* all of the tiles that has a fixed size */
    cpu_tile *tiles;
    chunk_pool pools[POOLS];
    tile_workspace *workspaces;
    peer_messages *incoming; /* for each peer */

    pthread_mutex_t failure_lock;
    martlet_status failure;
    char failure_message[STATUS_MESSAGE_BYTES];
};

double cpu_state_bytes(const compute_device *device, const pic_deck *deck, const pic_tiling *tiling,
                       const pic_census *census);
martlet_status cpu_state_create(compute_device *device, pic_problem problem, pic_state **state);
martlet_status cpu_follow_domain(pic_state *state);
void cpu_state_destroy(pic_state *state);

static inline chunk_pool *pool_of(pic_state *state, int species)
{
    return &state->pools[particle_columns(state->deck, species) - state->deck->dims - 3];
}

static inline field_arrays field_arrays_at(float *first, const pic_tiling *tiling)
{
    return (field_arrays){{first, first + field_pitch(tiling), first + 2 * field_pitch(tiling)}};
}

/* One tile during one pass. */
typedef struct {
    pic_state *state;
    const pic_pass *pass;
    const domain_tile *place;
    cpu_tile *tile;
    publication *output;
    tile_workspace *space;
    field_box box;
    rule_scope scope;
} tile_visit;

static inline const publication *last_publication(const tile_visit *visit, int32_t tile)
{
    return &visit->state->tiles[tile].published[(visit->pass->number + 1) % 2];
}

/* pass.c */
device_event cpu_run_pass(pic_state *state, const pic_pass *pass, range tiles, device_order order);
void note_failure(pic_state *state, martlet_status status);

/* particle_stage.c */
typedef struct {
    bool moved, weighed; /* whether the workspace has currents, and a density */
} particles_done;

particles_done pass_particles(const tile_visit *visit);

/* field_stages.c */
void advance_fields(const tile_visit *visit);
void make_interpolators(const tile_visit *visit);
void publish_field(const tile_visit *visit, particles_done done);

/* strays.c and collide.c. A visit's streams of chance depend on its tile and step, and on nothing else. */
chance visit_chance(const tile_visit *visit, int purpose);
void turn_strays(const tile_visit *visit, int index, const push_outcome *outcome);
martlet_status collide_particles(const tile_visit *visit);

/* clean.c */
void clean_field(const tile_visit *visit);
void share_div_b(const tile_visit *visit);

/* image.c */
int64_t cpu_read_particles(pic_state *state, int tile, int species, particle_word *rows);
int64_t cpu_save_tile(pic_state *state, int index, void *image);
martlet_status cpu_restore_tile(pic_state *state, int index, const void *image, int64_t bytes);

/* prefetch.c: lists what the tile's later stages, and the start of the thread's likely next tile, will touch. */
static inline int64_t prefetch_room(const pic_tiling *tiling)
{
    return 2 * field_pitch(tiling) + 64 * (int64_t)DIRECTIONS;
}
void list_prefetches(const tile_visit *visit, int32_t next_tile);

/* load.c */
martlet_status load_tile(const tile_visit *visit);
martlet_status renew_front(const tile_visit *visit);

/* neighbours.c */
void gather_field(const tile_visit *visit);
martlet_status take_arrivals(const tile_visit *visit, int species);
martlet_status send_leavers(const tile_visit *visit, int species, const push_outcome *outcome);

/* messages.c */
device_event cpu_pack(pic_state *state, const pic_pass *pass, int peer, peer_messages messages, device_order order);
int64_t cpu_outgoing_bytes(pic_state *state, const pic_pass *pass, int peer);
int64_t cpu_incoming_bytes(pic_state *state, int peer, device_buffer fields);

/* measure.c */
double residual_at(const tile_visit *visit, int64_t node); /* div E, less what was shared */
void measure_fields(const tile_visit *visit);
void sample_fields(const tile_visit *visit);
uint64_t tile_checksum(const tile_visit *visit);
martlet_status cpu_read_measures(pic_state *state, pic_measures *measures);

#endif
