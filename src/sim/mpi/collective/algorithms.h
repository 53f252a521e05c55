/*
 * The algorithms, as stages of a collective. Blocks are numbered by rank. Those that need only one buffer use `into`.
 * Without any, the ones that move whole buffers send signals.
 */
#ifndef MARTLET_SIM_MPI_COLLECTIVE_ALGORITHMS_H
#define MARTLET_SIM_MPI_COLLECTIVE_ALGORITHMS_H

#include "sim/mpi/collective/collective.h"

/* direct.c: every message goes straight to the rank that needs it. */

/* Sends all of `from` to the root, and receives all of `into` from it. Either may be NULL. */
round_poster trade_with_root;
/* Local: this rank's block of `from` into that of `into`; and the whole of one even layout into another. */
round_poster copy_own_block, copy_all;
/* Sends each peer its block of `from`, and receives each one's into `into`: all at once, either may be NULL; */
round_poster spread;
/* or one peer a round. */
round_poster pairwise;

/* tree.c: binomial trees. */

round_poster tree_broadcast, tree_scatter, tree_reduce, tree_gather;
/* How many ranks, itself included, are below the running one. */
int32_t tree_size_below(const rank_team *team, int32_t root);

/* shift.c: each round, every rank sends the same distance round the ring. */

round_poster ring_allgather, ring_reduce_scatter, bruck_allgather, bruck_alltoall, dissemination;
/* A prefix reduction over the ranks from the root up; and a shift of `from` into the next rank's `into`. */
round_poster doubling_scan, shift_up;

/* cube.c: exchanges along the edges of a hypercube. These add all the stages that they need. */

int32_t cube_corners(int32_t size);
void add_doubling_allreduce(collective *run, const block_layout *vector);
void add_doubling_allgather(collective *run, const block_layout *blocks, landing how);
void add_halving_reduce_scatter(collective *run, const block_layout *blocks);
/* The vector is cut into a block for each corner. The result goes to the root, or to EVERY_RANK. */
void add_rabenseifner(collective *run, const block_layout *vector, int32_t root);

enum { EVERY_RANK = -1 };

/* Plans that other plans are made of. */

void add_barrier(collective *run);
void add_allgather(collective *run, const block_layout *blocks, collective_algorithm algorithm, landing how);
/* `send` and `receive` are set, as far as they matter on this rank. */
void add_binomial_gather(collective *run, int32_t root);
void add_binomial_scatter(collective *run, int32_t root);
/* Sets `receive`, `op` and, unless it is in place, `send`. */
int reduction_describe(collective *run, const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype,
                       MPI_Op op);

static inline void add_copy(collective *run, round_poster *copy, const block_layout *from, const block_layout *into)
{
    collective_add(run, (collective_stage){copy, from, into});
}

/* With rank `peer` of an intercommunicator's other group. */
static inline void add_remote_trade(collective *run, const block_layout *from, const block_layout *into, int32_t peer)
{
    collective_add(run, (collective_stage){trade_with_root, from, into, peer, .is_remote = true});
}

#endif
