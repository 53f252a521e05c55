/* Counting from the root, a rank's parent is itself less its lowest bit, and all below it follow it in a row. */
#include "sim/mpi/collective/algorithms.h"

typedef struct {
    int32_t place; /* counted from the root */
    int32_t reach; /* the distance to its parent; its children are at each smaller power of two */
} tree_node;

static tree_node node_of(const rank_team *team, int32_t root)
{
    int32_t place = ring_wrap(team->rank - root, team->size);
    return (tree_node){place, place ? place & -place : 2 * cube_corners(team->size)};
}

int32_t tree_size_below(const rank_team *team, int32_t root)
{
    tree_node node = node_of(team, root);
    return (int32_t)min64(node.reach, team->size - node.place);
}

/* Along the edge from a node to its parent, at whichever end the running rank is. */
static void cross_edge(collective *run, const collective_stage *stage, tree_node child, bool is_upward, bool is_split)
{
    int32_t size = run->team.size;
    if (child.place == 0 || child.place >= size)
        return;
    int32_t child_rank = ring_wrap(stage->root + child.place, size);
    bool is_child = child_rank == run->team.rank;
    int32_t peer = is_child ? ring_wrap(child_rank - child.reach, size) : child_rank;
    portion part = is_split ? blocks_of(stage->into, child_rank, (int32_t)min64(child.reach, size - child.place))
                            : all_of(stage->into);
    if (is_child == is_upward)
        post_send(run, peer, part);
    else
        post_receive(run, peer, part, is_upward && !is_split ? LAND_REDUCE : LAND_COPY);
}

static bool descend(collective *run, const collective_stage *stage, int32_t round, bool is_split)
{
    tree_node node = node_of(&run->team, stage->root);
    int32_t reach = node.reach >> round;
    cross_edge(run, stage, round == 0 ? node : (tree_node){node.place + reach, reach}, false, is_split);
    return reach > 1;
}

static bool ascend(collective *run, const collective_stage *stage, int32_t round, bool is_split)
{
    tree_node node = node_of(&run->team, stage->root);
    int32_t reach = 1 << round;
    cross_edge(run, stage, reach == node.reach ? node : (tree_node){node.place + reach, reach}, true, is_split);
    return reach < node.reach;
}

bool tree_broadcast(collective *run, const collective_stage *stage, int32_t round)
{
    return descend(run, stage, round, false);
}

bool tree_scatter(collective *run, const collective_stage *stage, int32_t round)
{
    return descend(run, stage, round, true);
}

bool tree_reduce(collective *run, const collective_stage *stage, int32_t round)
{
    return ascend(run, stage, round, false);
}

bool tree_gather(collective *run, const collective_stage *stage, int32_t round)
{
    return ascend(run, stage, round, true);
}
