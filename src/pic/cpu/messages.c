/* Packing parcels for other ranks. They are read where they land, so there is no unpacking. */
#include "pic/cpu/state.h"

#include <string.h>

typedef struct {
    const pic_state *state;
    int64_t pass_number;
    range parcels;
    peer_messages messages;
} pack_job;

static const publication *published_for(const pic_state *state, int64_t pass_number, const pic_parcel *parcel)
{
    return &state->tiles[parcel->tile].published[pass_number % 2];
}

static range leavers_in(const publication *published, const pic_parcel *parcel, int species)
{
    const int64_t *start = &published->starts[species * DIRECTIONS + parcel->direction];
    return (range){start[0], start[1]};
}

int64_t cpu_outgoing_bytes(pic_state *state, const pic_pass *pass, int peer)
{
    range parcels = state->domain->peers[peer].parcels;
    int64_t words = 0;
    for (int64_t i = parcels.begin; i < parcels.end; i++) {
        const pic_parcel *parcel = &state->domain->parcels[OUTGOING][i];
        for (int species = 0; species < state->deck->species_count; species++)
            words += range_size(leavers_in(published_for(state, pass->number, parcel), parcel, species));
    }
    return words * (int64_t)sizeof(particle_word);
}

int64_t cpu_incoming_bytes(pic_state *state, int peer, device_buffer fields)
{
    const pic_parcel *last = &state->domain->parcels[INCOMING][state->domain->peers[peer].parcels.end - 1];
    const int64_t *label = buffer_at(fields, last->offset);
    return label[state->deck->species_count] * (int64_t)sizeof(particle_word);
}

static void pack_field(const pack_job *job, const pic_parcel *parcel)
{
    const pic_domain *domain = job->state->domain;
    const node_values *field = published_for(job->state, job->pass_number, parcel)->field;
    box_region region = tiling_given_region(domain->tiling, &domain->tiles[parcel->tile].shape, parcel->direction);
    char *label = (char *)job->messages.fields.host + parcel->offset;
    node_values *next = (node_values *)(label + parcel_label_bytes(job->state->deck->species_count));
    FOR_EACH_ROW (domain->tiling, region, first)
        for (int node = first; node < first + region.extent[0]; node++)
            *next++ = field[node];
}

static void pack_particles(const pack_job *job)
{
    int64_t words = 0;
    for (int64_t i = job->parcels.begin; i < job->parcels.end; i++) {
        const pic_parcel *parcel = &job->state->domain->parcels[OUTGOING][i];
        const publication *published = published_for(job->state, job->pass_number, parcel);
        int64_t *label = (int64_t *)((char *)job->messages.fields.host + parcel->offset);
        label[0] = words;
        for (int species = 0; species < job->state->deck->species_count; species++) {
            range rows = leavers_in(published, parcel, species);
            if (range_size(rows) > 0)
                memcpy((particle_word *)job->messages.particles.host + words, published->rows + rows.begin,
                       range_size(rows) * sizeof(particle_word));
            label[species + 1] = words += range_size(rows);
        }
    }
}

/* The first piece packs all the particles, since each parcel's start depends on those before. */
static void pack_piece(const void *arguments, const cpu_piece *piece)
{
    const pack_job *job = arguments;
    if (piece->index == 0) {
        pack_particles(job);
        return;
    }
    range share = range_part(job->parcels, piece->index - 1, piece->count - 1);
    for (int64_t i = share.begin; i < share.end; i++)
        pack_field(job, &job->state->domain->parcels[OUTGOING][i]);
}

device_event cpu_pack(pic_state *state, const pic_pass *pass, int peer, peer_messages messages, device_order order)
{
    enum { PARCELS_PER_PIECE = 256 };
    pack_job job = {state, pass->number, state->domain->peers[peer].parcels, messages};
    int64_t pieces = 1 + ceil_div(range_size(job.parcels), PARCELS_PER_PIECE);
    return cpu_submit(state->device, (cpu_job){pack_piece, CPU_ARGUMENTS(job), .pieces = pieces}, order);
}

void cpu_accept(pic_state *state, int peer, peer_messages messages)
{
    state->incoming[peer] = messages;
}
