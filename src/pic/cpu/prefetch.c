/*
 * The field stages do little arithmetic on scattered data, and would spend their time waiting for memory. The push is
 * the opposite, so it is handed a list of their cache lines to fetch.
 */
#include "pic/cpu/state.h"

enum { LINES_AT_ONCE = 4, MANY_LEAVER_WORDS = 2048 };

typedef struct {
    const void **next, **limit;
} line_writer;

static inline void add_bytes(line_writer *list, const void *start, int64_t bytes)
{
    int64_t lines = min64(((int64_t)((uintptr_t)start % CACHE_LINE) + bytes + CACHE_LINE - 1) / CACHE_LINE,
                          list->limit - list->next);
    int64_t i = 0;
    do /* most spans are short, and a branch on their length costs more than writing past it */
        for (int64_t end = i + LINES_AT_ONCE; i < end; i++)
            list->next[i] =
                (const void *)((uintptr_t)start + i * CACHE_LINE); // NOLINT(performance-no-int-to-ptr): may be NULL
    while (i < lines);
    list->next += lines;
}

static void add_source(line_writer *list, const tile_visit *visit, const tile_source *source, int direction)
{
    const pic_tiling *tiling = visit->box.tiling;
    const publication *published = last_publication(visit->state, source->tile);
    const int *extent = source->taken.extent;
    /* Rows that nearly fill the box's are taken a plane at a time. */
    bool by_plane = direction_along(direction, 0) == 0;
    box_region rows = {source->given_first, {extent[0], by_plane ? 1 : extent[1], extent[2]}};
    int64_t nodes = extent[0] + (by_plane ? (extent[1] - 1) * tiling->stride[1] : 0);
    FOR_EACH_ROW (tiling, rows, first)
        add_bytes(list, published->field + first, nodes * (int64_t)sizeof(node_values));
    for (int species = 0; species < visit->state->deck->species_count; species++) {
        const int64_t *start = &published->starts[species * DIRECTIONS + direction_opposite(direction)];
        if (visit->output->row_room < MANY_LEAVER_WORDS) /* too few arrive to be worth waiting for their addresses */
            add_bytes(list, start, sizeof *start);
        else if (start[1] > start[0])
            add_bytes(list, published->rows + start[0], (start[1] - start[0]) * (int64_t)sizeof(particle_word));
    }
}

void list_prefetches(const tile_visit *visit, int32_t next_tile)
{
    pic_state *state = visit->state;
    const pic_tiling *tiling = visit->box.tiling;
    const void **lines = visit->space->lines;
    int64_t particles = 0;
    for (int species = 0; species < state->deck->species_count; species++)
        particles += visit->tile->species[species].count;
    int64_t will_fetch = particles / MOST_LANES * PREFETCH_BATCH;
    line_writer list = {lines, lines + min64(will_fetch, prefetch_room(tiling) - PREFETCH_BATCH)};

    add_bytes(&list, visit->output->field, tiling->box_nodes * (int64_t)sizeof(node_values));
    add_bytes(&list, visit->output->rows, visit->output->row_room * (int64_t)sizeof(particle_word));
    const tile_source *sources = state->domain->tiles[next_tile].sources;
    for (int direction = 0; direction < DIRECTIONS && list.next < list.limit; direction++)
        if (sources[direction].tile >= 0 && &state->tiles[sources[direction].tile] != visit->tile)
            add_source(&list, visit, &sources[direction], direction);
    add_bytes(&list, state->tiles[next_tile].lagging_b, field_pitch(tiling) * (int64_t)sizeof(float[3]));
    add_bytes(&list, last_publication(visit->state, next_tile)->first_chunk,
              last_publication(visit->state, next_tile)->chunk_bytes);
    visit->space->wanted = (prefetch_list){lines, list.next};
}
