#include "sim/placement.h"

#include "base/arith.h"
#include "base/memory.h"
#include "base/text_file.h"
#include "base/units.h"
#include "node/machine.h"
#include "sim/shuffle.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE = 1 << 28 };

static martlet_status add_rank(rank_placement *placement, int64_t *count, int64_t *room, char *line)
{
    line[strcspn(line, "#")] = '\0';
    char *rest = NULL;
    const char *word = strtok_r(line, " \t,;", &rest);
    if (!word)
        return MARTLET_OK;
    if (strtok_r(NULL, " \t,;", &rest))
        return MARTLET_FAIL(MARTLET_BAD_INPUT,
                            "there is more than one word; write one node's number on each line, in order of rank");
    int64_t node = 0;
    MARTLET_TRY(
        units_parse_integer(word, 0, (placement->nodes > 0 ? placement->nodes : MACHINE_MOST_NODES) - 1, &node));
    if (*count == SIM_MOST_RANKS)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "more than the limit of %d ranks", SIM_MOST_RANKS);
    MARTLET_TRY(MEMORY_GROW(placement->node_of_rank, room, *count + 1));
    placement->node_of_rank[(*count)++] = (int32_t)node;
    return MARTLET_OK;
}

static martlet_status read_lines(rank_placement *placement, char *text)
{
    int64_t count = 0;
    int64_t room = 0;
    for (int number = 1; *text; number++) {
        char *line = text;
        char *end = line + strcspn(line, "\r\n");
        text = end + (*end != '\0') + (strncmp(end, "\r\n", 2) == 0);
        *end = '\0';
        martlet_status status = add_rank(placement, &count, &room, line);
        if (status != MARTLET_OK)
            return MARTLET_FAIL(status, "%s:%d: %s", placement->path, number, martlet_message());
    }
    if (count == 0 || (placement->ranks > 0 && placement->ranks != count))
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s: it places %lld ranks; it needs a line for each rank of the job",
                            placement->path, (long long)count);
    placement->ranks = count;
    return MARTLET_OK;
}

static martlet_status place_by_file(rank_placement *placement)
{
    if (placement->ranks_per_node > 0)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "--per-node cannot be used with a placement file");
    char *text = NULL;
    martlet_status status = text_file_read(placement->path, LARGEST_FILE, &text);
    if (status == MARTLET_OK)
        status = read_lines(placement, text);
    free(text);
    MARTLET_TRY(status);
    for (int64_t rank = 0; rank < placement->ranks; rank++)
        placement->nodes = max64(placement->nodes, placement->node_of_rank[rank] + 1);
    return MARTLET_OK;
}

static martlet_status complete_counts(rank_placement *placement)
{
    if (placement->nodes == 0 && placement->ranks == 0)
        return MARTLET_FAIL(MARTLET_BAD_INPUT,
                            "this machine has as many nodes as the job needs; give the ranks with -n");
    if (placement->ranks_per_node == 0)
        placement->ranks_per_node = placement->nodes > 0 ? max64(ceil_div(placement->ranks, placement->nodes), 1) : 1;
    if (placement->nodes == 0)
        placement->nodes = ceil_div(placement->ranks, placement->ranks_per_node);
    int64_t room = placement->nodes * placement->ranks_per_node;
    placement->ranks = placement->ranks > 0 ? placement->ranks : room;
    if (placement->ranks > SIM_MOST_RANKS)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "that makes %lld ranks, and the limit is %d",
                            (long long)placement->ranks, SIM_MOST_RANKS);
    if (placement->ranks > room)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "%lld nodes with %lld ranks each cannot hold %lld ranks",
                            (long long)placement->nodes, (long long)placement->ranks_per_node,
                            (long long)placement->ranks);
    return MARTLET_OK;
}

/* A random placement is of blocks, on nodes drawn from the whole machine. */
martlet_status sim_place_ranks(rank_placement *placement)
{
    if (placement->kind == PLACE_BY_FILE)
        return place_by_file(placement);
    MARTLET_TRY(complete_counts(placement));
    MARTLET_TRY(MEMORY_NEW(placement->node_of_rank, placement->ranks));
    int32_t *order = NULL;
    if (placement->kind == PLACE_RANDOM) {
        MARTLET_TRY(MEMORY_NEW(order, placement->nodes));
        shuffle(order, (int32_t)placement->nodes, placement->seed, SHUFFLE_PLACEMENT);
    }
    int64_t used = ceil_div(placement->ranks, placement->ranks_per_node);
    for (int64_t rank = 0; rank < placement->ranks; rank++) {
        int64_t place = placement->kind == PLACE_CYCLIC ? rank % used : rank / placement->ranks_per_node;
        placement->node_of_rank[rank] = order ? order[place] : (int32_t)place;
    }
    free(order);
    return MARTLET_OK;
}
