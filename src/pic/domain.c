#include "pic/domain.h"

#include "base/memory.h"

#include <stdlib.h>

/* Numbers each remote source's parcel for now in the order found. Returns whether the tile has any. */
static bool find_sources(pic_domain *domain, domain_tile *tile)
{
    int64_t before = domain->parcel_count;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        int64_t number = tiling_neighbour(domain->tiling, &tile->shape, direction);
        bool local = number >= domain->numbers.begin && number < domain->numbers.end;
        tile_source *source = &tile->sources[direction];
        source->tile = local ? (int32_t)(number - domain->numbers.begin) : -1;
        source->parcel = !local && number >= 0 ? (int32_t)domain->parcel_count++ : -1;
        source->taken = tiling_taken_region(domain->tiling, &tile->shape, direction);
        if (local) {
            tile_shape other = tiling_shape(domain->tiling, number);
            source->given_first = tiling_given_region(domain->tiling, &other, direction_opposite(direction)).first;
        }
    }
    return domain->parcel_count > before;
}

static bool is_on_border(const domain_tile *tile)
{
    for (int direction = 0; direction < DIRECTIONS; direction++)
        if (tile->sources[direction].parcel >= 0)
            return true;
    return false;
}

static martlet_status list_tiles(pic_domain *domain)
{
    int32_t count = (int32_t)range_size(domain->numbers);
    MARTLET_TRY(MEMORY_NEW(domain->tiles, count));
    MARTLET_TRY(MEMORY_NEW(domain->work_order, count));
    for (int32_t t = 0; t < count; t++) {
        domain_tile *tile = &domain->tiles[t];
        tile->shape = tiling_shape(domain->tiling, domain->numbers.begin + t);
        tile->first_cell = domain->cells;
        domain->cells += tile_cells(&tile->shape);
        if (find_sources(domain, tile))
            domain->work_order[domain->border_tiles++] = t;
    }
    for (int32_t t = 0, next = domain->border_tiles; t < count; t++)
        if (!is_on_border(&domain->tiles[t]))
            domain->work_order[next++] = t;
    return MARTLET_OK;
}

static void describe_parcels(pic_domain *domain, const pic_partition *partition, int32_t t)
{
    const domain_tile *tile = &domain->tiles[t];
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        int32_t parcel = tile->sources[direction].parcel;
        if (parcel < 0)
            continue;
        int64_t other = tiling_neighbour(domain->tiling, &tile->shape, direction);
        int rank = partition_owner(partition, other);
        domain->parcels[OUTGOING][parcel] =
            (pic_parcel){t, direction, .peer_rank = rank, domain->numbers.begin + t, direction};
        domain->parcels[INCOMING][parcel] =
            (pic_parcel){t, direction, .peer_rank = rank, other, direction_opposite(direction)};
    }
}

static int in_message_order(const void *left, const void *right)
{
    const pic_parcel *a = left;
    const pic_parcel *b = right;
    int64_t order = a->peer_rank != b->peer_rank ? a->peer_rank - b->peer_rank
                    : a->sender != b->sender     ? a->sender - b->sender
                                                 : a->sender_direction - b->sender_direction;
    return (order > 0) - (order < 0);
}

static void lay_out_messages(pic_domain *domain, parcel_way way, int species)
{
    int peer = -1;
    for (int64_t i = 0; i < domain->parcel_count; i++) {
        pic_parcel *parcel = &domain->parcels[way][i];
        if (peer < 0 || domain->peers[peer].rank != parcel->peer_rank) {
            domain->peers[++peer].rank = parcel->peer_rank;
            domain->peers[peer].parcels.begin = i;
        }
        domain_tile *tile = &domain->tiles[parcel->tile];
        box_region region = (way == OUTGOING ? tiling_given_region : tiling_taken_region)(domain->tiling, &tile->shape,
                                                                                          parcel->direction);
        parcel->peer = peer;
        parcel->offset = domain->peers[peer].field_bytes[way];
        domain->peers[peer].field_bytes[way] +=
            parcel_label_bytes(species) + region_nodes(region) * (int64_t)sizeof(float[NODE_FLOATS]);
        domain->peers[peer].parcels.end = i + 1;
        if (way == INCOMING)
            tile->sources[parcel->direction].parcel = (int32_t)i;
    }
}

martlet_status domain_create(const pic_tiling *tiling, const pic_partition *partition, int rank, int species,
                             pic_domain *domain)
{
    *domain = (pic_domain){tiling, partition_tiles(partition, rank)};
    MARTLET_TRY(list_tiles(domain));
    for (parcel_way way = 0; way < WAYS; way++)
        MARTLET_TRY(MEMORY_NEW(domain->parcels[way], domain->parcel_count));
    for (int32_t i = 0; i < domain->border_tiles; i++)
        describe_parcels(domain, partition, domain->work_order[i]);
    for (parcel_way way = 0; way < WAYS; way++)
        qsort(domain->parcels[way], domain->parcel_count, sizeof(pic_parcel), in_message_order);

    const pic_parcel *sorted = domain->parcels[OUTGOING];
    for (int64_t i = 0; i < domain->parcel_count; i++)
        domain->peer_count += i == 0 || sorted[i].peer_rank != sorted[i - 1].peer_rank;
    MARTLET_TRY(MEMORY_NEW(domain->peers, domain->peer_count));
    for (parcel_way way = 0; way < WAYS; way++)
        lay_out_messages(domain, way, species);
    return MARTLET_OK;
}

void domain_destroy(pic_domain *domain)
{
    free(domain->tiles);
    free(domain->work_order);
    free(domain->parcels[OUTGOING]);
    free(domain->parcels[INCOMING]);
    free(domain->peers);
}

double domain_message_bytes(const pic_domain *domain)
{
    int64_t bytes = 0;
    for (int i = 0; i < domain->peer_count; i++)
        bytes += domain->peers[i].field_bytes[OUTGOING] + domain->peers[i].field_bytes[INCOMING];
    return (double)bytes;
}
