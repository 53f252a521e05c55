/*
 * Recursive doubling and halving. The cube has the largest power of two of corners that the ranks can fill. The first
 * corners get two ranks each, of which the second hands its data to the first and sits out. Ranks stay in order.
 */
#include "sim/mpi/collective/algorithms.h"

int32_t cube_corners(int32_t size)
{
    return 1 << (31 - __builtin_clz(size));
}

static int32_t shared_corners(const collective *run)
{
    return run->team.size - cube_corners(run->team.size);
}

static int32_t rank_at(const collective *run, int32_t corner)
{
    return corner + (int32_t)min64(corner, shared_corners(run));
}

static int32_t corner_of(const collective *run, int32_t rank)
{
    return rank - (int32_t)min64((rank + 1) / 2, shared_corners(run));
}

static bool sits_out(const collective *run, int32_t rank)
{
    return rank % 2 && rank < 2 * shared_corners(run);
}

static bool has_partner(const collective *run)
{
    return run->team.rank < 2 * shared_corners(run);
}

static void hand_over(collective *run, bool is_sender, portion part, landing how)
{
    if (is_sender)
        post_send(run, run->team.rank ^ 1, part);
    else
        post_receive(run, run->team.rank ^ 1, part, how);
}

/* The second rank of a corner hands over its whole vector if that is to be reduced, and otherwise its block. */
static bool fold(collective *run, const collective_stage *stage, int32_t round)
{
    (void)round;
    portion part = stage->landing == LAND_REDUCE ? all_of(stage->into) : block_of(stage->into, run->team.rank | 1);
    hand_over(run, run->team.rank % 2, part, stage->landing);
    return false;
}

static bool unfold_all(collective *run, const collective_stage *stage, int32_t round)
{
    (void)round;
    hand_over(run, run->team.rank % 2 == 0, all_of(stage->into), stage->landing);
    return false;
}

static bool unfold_block(collective *run, const collective_stage *stage, int32_t round)
{
    (void)round;
    hand_over(run, run->team.rank % 2 == 0, block_of(stage->into, run->team.rank | 1), stage->landing);
    return false;
}

static void add_for_partners(collective *run, round_poster *post, const block_layout *layout, landing how)
{
    if (has_partner(run))
        collective_add(run, (collective_stage){post, .into = layout, .landing = how});
}

static void add_for_corners(collective *run, collective_stage stage)
{
    if (run->team.size > 1 && !sits_out(run, run->team.rank))
        collective_add(run, stage);
}

static void swap(collective *run, int32_t corner, portion out, portion in, landing how)
{
    post_receive(run, rank_at(run, corner), in, how);
    post_send(run, rank_at(run, corner), out);
}

static bool double_vector(collective *run, const collective_stage *stage, int32_t round)
{
    swap(run, corner_of(run, run->team.rank) ^ 1 << round, all_of(stage->into), all_of(stage->into), LAND_REDUCE);
    return 2 << round < cube_corners(run->team.size);
}

/* The blocks of the ranks at the `width` corners that include this one. */
static portion blocks_around(const collective *run, const block_layout *blocks, int32_t corner, int32_t width)
{
    int32_t first = corner & -width;
    return blocks_of(blocks, rank_at(run, first), rank_at(run, first + width) - rank_at(run, first));
}

static bool double_blocks(collective *run, const collective_stage *stage, int32_t round)
{
    int32_t width = 1 << round;
    int32_t own = corner_of(run, run->team.rank);
    swap(run, own ^ width, blocks_around(run, stage->into, own, width),
         blocks_around(run, stage->into, own ^ width, width), stage->landing);
    return 2 * width < cube_corners(run->team.size);
}

static bool halve_blocks(collective *run, const collective_stage *stage, int32_t round)
{
    int32_t width = cube_corners(run->team.size) >> (round + 1);
    int32_t own = corner_of(run, run->team.rank);
    swap(run, own ^ width, blocks_around(run, stage->into, own ^ width, width),
         blocks_around(run, stage->into, own, width), LAND_REDUCE);
    return width > 1;
}

/*
 * What a corner keeps of a vector after halving it along each edge up to `edge`. Rabenseifner's algorithm starts with
 * the nearest neighbour, which gets the longest message and keeps the operands in order.
 */
static portion share_of(const block_layout *vector, int32_t corner, int32_t edge)
{
    portion share = all_of(vector);
    for (int32_t bit = 1; bit <= edge; bit *= 2) {
        share.count /= 2;
        share.first += corner & bit ? share.count : 0;
    }
    return share;
}

static bool halve_vector(collective *run, const collective_stage *stage, int32_t round)
{
    int32_t edge = 1 << round;
    int32_t own = corner_of(run, run->team.rank);
    swap(run, own ^ edge, share_of(stage->into, own ^ edge, edge), share_of(stage->into, own, edge), LAND_REDUCE);
    return 2 * edge < stage->into->parts;
}

/* Retraces halve_vector. With a root, the shares only move towards it. */
static bool rejoin_vector(collective *run, const collective_stage *stage, int32_t round)
{
    int32_t edge = stage->into->parts >> (round + 1);
    int32_t own = corner_of(run, run->team.rank);
    bool is_for_all = stage->root == EVERY_RANK;
    bool leaves = !is_for_all && (own ^ corner_of(run, stage->root)) & edge;
    if (!leaves)
        post_receive(run, rank_at(run, own ^ edge), share_of(stage->into, own ^ edge, edge), LAND_COPY);
    if (leaves || is_for_all)
        post_send(run, rank_at(run, own ^ edge), share_of(stage->into, own, edge));
    return !leaves && edge > 1;
}

void add_doubling_allreduce(collective *run, const block_layout *vector)
{
    add_for_partners(run, fold, vector, LAND_REDUCE);
    add_for_corners(run, (collective_stage){double_vector, .into = vector});
    add_for_partners(run, unfold_all, vector, LAND_COPY);
}

void add_doubling_allgather(collective *run, const block_layout *blocks, landing how)
{
    add_for_partners(run, fold, blocks, how);
    add_for_corners(run, (collective_stage){double_blocks, .into = blocks, .landing = how});
    add_for_partners(run, unfold_all, blocks, how);
}

void add_halving_reduce_scatter(collective *run, const block_layout *blocks)
{
    add_for_partners(run, fold, blocks, LAND_REDUCE);
    add_for_corners(run, (collective_stage){halve_blocks, .into = blocks});
    add_for_partners(run, unfold_block, blocks, LAND_COPY);
}

void add_rabenseifner(collective *run, const block_layout *vector, int32_t root)
{
    add_for_partners(run, fold, vector, LAND_REDUCE);
    add_for_corners(run, (collective_stage){halve_vector, .into = vector});
    add_for_corners(run, (collective_stage){rejoin_vector, .into = vector, .root = root});
    if (root == EVERY_RANK || root == (run->team.rank | 1))
        add_for_partners(run, unfold_all, vector, LAND_COPY);
}
