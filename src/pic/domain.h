/* One rank's tiles, and the parcels that cross its border. */
#ifndef MARTLET_PIC_DOMAIN_H
#define MARTLET_PIC_DOMAIN_H

#include "pic/partition.h"
#include "pic/tiling.h"

/* What a tile has in one direction: one of this rank's tiles, or an incoming parcel, or neither (both -1). */
typedef struct {
    int32_t tile, parcel;
    box_region taken; /* where its contribution is added */
    int given_first;  /* where that starts in the other tile's box */
} tile_source;

typedef struct {
    tile_shape shape;
    int64_t first_cell; /* counted over this rank's tiles */
    tile_source sources[DIRECTIONS];
} domain_tile;

/*
 * All that one tile gives another in a step. A peer's parcels travel in two messages. The first has a size that both
 * ends know: for each parcel, its label and then four floats for each node of its region. The second has the particles,
 * row after row. A label is an int64_t for each species and one more, giving where their rows start there, in words.
 */
typedef struct {
    int32_t tile, direction; /* this rank's end of it */
    int32_t peer, peer_rank;
    int64_t sender, sender_direction; /* a tile's number; these two order a peer's parcels */
    int64_t offset;                   /* in the first message, in bytes */
} pic_parcel;

enum { NODE_FLOATS = 4 }; /* a contribution to Ex, Ey, Ez and the charge density */

static inline int64_t parcel_label_bytes(int species)
{
    return round_up(species + 1, 2) * (int64_t)sizeof(int64_t);
}

typedef enum { OUTGOING, INCOMING, WAYS } parcel_way;

typedef struct {
    int rank;
    range parcels; /* the same both ways */
    int64_t field_bytes[WAYS];
} pic_peer;

typedef struct {
    const pic_tiling *tiling;
    range numbers;
    int64_t cells;
    domain_tile *tiles;
    int32_t *work_order; /* the tiles with a parcel first, so that their messages leave early */
    int32_t border_tiles;
    int64_t parcel_count;
    pic_parcel *parcels[WAYS];
    int peer_count;
    pic_peer *peers;
} pic_domain;

/* The domain must be destroyed even on failure. */
martlet_status domain_create(const pic_tiling *tiling, const pic_partition *partition, int rank, int species,
                             pic_domain *domain);
void domain_destroy(pic_domain *domain);

/* Of the first messages to and from its peers. */
double domain_message_bytes(const pic_domain *domain);

#endif
