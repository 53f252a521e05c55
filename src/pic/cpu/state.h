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
    double seconds; /* in timed passes */
} tile_workspace;

enum { POOLS = 4 }; /* for species with and without weights, and IDs */

typedef struct pic_offload pic_offload;

struct pic_state {
    compute_device *device;
    const particle_kernels *on_particles;
    const field_kernels *on_fields;
    const pic_deck *deck;
    const pic_domain *domain;
    const pic_sampler *sampler;
    const pic_rulebook *rulebook;
    double inverse_spacing[3];
    range numbers;       /* of the tiles below */
    int64_t pass_number; /* of the latest to have begun */

    memory_block storage; /* all of the tiles that has a fixed size */
    cpu_tile *tiles;
    chunk_pool pools[POOLS];
    tile_workspace *workspaces;
    peer_messages *incoming; /* for each peer */

    pic_offload *offload; /* see gpu/ */
    int64_t tiles_away;   /* the first so many are on accelerators, and a pass leaves them out */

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

/* During a pass, these give the one before it. */
static inline int last_parity(const pic_state *state)
{
    return (int)((state->pass_number + 1) % 2);
}

static inline const publication *last_publication(const pic_state *state, int32_t tile)
{
    return &state->tiles[tile].published[last_parity(state)];
}

/* pass.c */
device_event cpu_run_pass(pic_state *state, const pic_pass *pass, range tiles, device_order order);
tile_visit begin_visit(pic_state *state, const pic_pass *pass, int32_t index, int thread);
void hand_over_tallies(const pic_deck *deck, const cpu_tile *tile);
void note_failure(pic_state *state, martlet_status status);
bool has_failed(pic_state *state);
void cpu_take_seconds(pic_state *state, double *seconds, int workers);

/* particle_stage.c */
typedef struct {
    bool moved, weighed; /* whether the workspace has currents, and a density */
} particles_done;

particles_done pass_particles(const tile_visit *visit);

/* field_stages.c */
void advance_fields(const tile_visit *visit);
void measure_fluxes(const tile_visit *visit);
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
typedef struct {
    const node_values *nodes; /* NULL if there is none */
    int stride[3];
} contribution;

typedef struct {
    const particle_word *rows;
    int64_t words;
} arrivals;

contribution contribution_from(const pic_state *state, const tile_source *source);
arrivals arrivals_from(const pic_state *state, const domain_tile *place, int direction, int species);

/* A particle that came downwards is shifted by its new tile's size; the sender has done any other shift. */
static inline uint32_t arrival_shift(const tile_shape *shape, int direction, int axis)
{
    return direction_along(direction, axis) > 0 ? (uint32_t)shape->size[axis] * POSITION_ONE : 0;
}

martlet_status momentum_has_overflowed(const deck_species *species);
void gather_field(const tile_visit *visit);
martlet_status take_arrivals(const tile_visit *visit, int species);
martlet_status send_leavers(const tile_visit *visit, int species, const push_outcome *outcome);

/* messages.c */
device_event cpu_pack(pic_state *state, const pic_pass *pass, int peer, peer_messages messages, device_order order);
void cpu_accept(pic_state *state, int peer, peer_messages messages);
int64_t cpu_outgoing_bytes(pic_state *state, const pic_pass *pass, int peer);
int64_t cpu_incoming_bytes(pic_state *state, int peer, device_buffer fields);

/* measure.c */
double residual_at(const tile_visit *visit, int64_t node); /* div E, less what was shared */
void measure_fields(const tile_visit *visit);
void sample_fields(const tile_visit *visit);
uint64_t tile_checksum(const tile_visit *visit);
martlet_status cpu_read_measures(pic_state *state, pic_measures *measures);

#endif
