/*
 * All that the plasma schedule asks of a device.
 *
 * A step is one pass over each tile. The tile first sums E from the contributions that it and its neighbours published
 * in the last pass, and takes in the particles that they sent. It advances its own copy of B, guards included, and
 * pushes its particles. Then it publishes its contribution to the next E: the curl of B on its own nodes, less its
 * particles' currents on the whole box. Every tile adds contributions in the order of their directions, so all copies
 * of a node agree to the bit, whoever owns the tiles.
 */
#ifndef MARTLET_PIC_KERNELS_H
#define MARTLET_PIC_KERNELS_H

#include "node/device.h"
#include "pic/census.h"
#include "pic/domain.h"

/* One rank's fields and particles, in whatever form its device likes. */
typedef struct pic_state pic_state;

typedef enum {
    PASS_LOAD, /* makes the initial fields and particles, and publishes them */
    PASS_HOLD, /* publishes the same E again */
    PASS_STEP,
} pass_kind;

typedef struct {
    float field[FIELD_COMPONENTS];
    float residual; /* div E - rho */
} cell_sample;

typedef struct {
    pass_kind kind;
    int64_t number; /* of passes before this one */
    bool at_start;  /* B and the momenta are still at E's time, not half a step behind it */
    bool charge;    /* also publish the charge density, for the next pass's residual */
    bool measure;   /* the state at E's time, before any step */
    bool checksum;
    device_buffer samples;    /* if not empty, gets a cell_sample for each of the rank's cells */
    device_buffer correction; /* if not empty, three floats for each cell to add to the E that is published */
} pic_pass;

/* The order of the sums that a pass measures. Each species' kinetic energy follows, then each mode as (re, im). */
enum { SUM_FIELD_ENERGY, SUM_RESIDUAL = FIELD_COMPONENTS, SUM_PARTICLES, SUM_KINETIC };
enum { MOST_SUMS = SUM_KINETIC + DECK_MOST_SPECIES + 2 * DECK_MOST_MODES };

/* And of its maxima. The last two are of single species, as they were loaded. */
enum { PEAK_RESIDUAL, PEAK_MINUS_RESIDUAL, PEAK_CHARGE_DENSITY, PEAK_FREQUENCY_SQUARED, PEAK_COUNT };

static inline int pic_sum_count(const pic_deck *deck)
{
    return SUM_KINETIC + deck->species_count + 2 * deck->history.mode_count;
}

typedef struct {
    double sums[MOST_SUMS], peaks[PEAK_COUNT];
    uint64_t checksum; /* a sum over tiles */
} pic_measures;

typedef struct {
    device_buffer fields, particles;
} peer_messages;

typedef struct {
    /* The most host memory that a state with this census will take. */
    double (*state_bytes)(const compute_device *device, const pic_deck *deck, const pic_tiling *tiling,
                          const pic_census *census);
    /* The arguments must outlive the state, which must be destroyed even on failure. */
    martlet_status (*create_state)(compute_device *device, const pic_deck *deck, const pic_domain *domain,
                                   const pic_sampler *sampler, pic_state **state);
    void (*destroy_state)(pic_state *state);

    /* These two queue work. `tiles` is part of the domain's work order. */
    device_event (*run_pass)(pic_state *state, const pic_pass *pass, range tiles, device_order order);
    device_event (*pack)(pic_state *state, const pic_pass *pass, int peer, peer_messages messages, device_order order);

    /* The size of the particle message: to a peer once the border has passed, and from one once its fields are here. */
    int64_t (*outgoing_bytes)(pic_state *state, const pic_pass *pass, int peer);
    int64_t (*incoming_bytes)(pic_state *state, int peer, device_buffer fields);
    /* Names the messages that the next pass's border is to read. */
    void (*accept)(pic_state *state, int peer, peer_messages messages);

    /* These need the device idle. A pass that fails carries on safely, and the first failure is kept for here. */
    martlet_status (*read_measures)(pic_state *state, pic_measures *measures);
    /* Returns how many of a species a tile has, and unless `rows` is NULL, writes them there. */
    int64_t (*read_particles)(pic_state *state, int tile, int species, particle_word *rows);
} pic_kernels;

typedef struct {
    compute_device *device;
    const pic_kernels *kernels;
} pic_backend;

#endif
