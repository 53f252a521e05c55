/*
 * Every collective against what it is defined to give, on communicators of each size up to the world's, with random
 * counts, roots, datatypes and operations, blocking or not, in place or not. With --no-data the buffers are NULL.
 */
#include "check.h"

enum { MOST_RANKS = 16, MOST_COUNT = 700, ROOM = 2 * MOST_RANKS * (MOST_COUNT + 1), UNTOUCHED = 77 };

/* The map x -> a x + b. Composing two does not commute. */
typedef struct {
    unsigned a, b;
} item;

static struct {
    MPI_Comm comm;
    int rank, size, peers, count, root;
    int world_of_self, world_of_peer_0;
    bool is_inter, in_place, is_nonblocking, has_data;
    int step; /* items lie so far apart */
    MPI_Datatype type;
    MPI_Op op;
    item *in, *out;
} trial;

static MPI_Datatype item_types[3];
static MPI_Op composition;

#define CALL(blocking, nonblocking, ...)                          \
    do {                                                          \
        MPI_Request request = MPI_REQUEST_NULL;                   \
        if (trial.is_nonblocking)                                 \
            MPI_##nonblocking(__VA_ARGS__, trial.comm, &request); \
        else                                                      \
            MPI_##blocking(__VA_ARGS__, trial.comm);              \
        MPI_Wait(&request, MPI_STATUS_IGNORE);                    \
    } while (0)

static item combine(item first, item second)
{
    return trial.op == MPI_SUM ? (item){first.a + second.a, first.b + second.b}
                               : (item){first.a * second.a, first.b * second.a + second.b};
}

static void compose(void *in, void *inout, int *count, MPI_Datatype *type) // NOLINT(readability-non-const-parameter)
{
    CHECK(*type == trial.type);
    for (long i = 0; i < (long)*count * trial.step; i += trial.step)
        ((item *)inout)[i] = combine(((item *)in)[i], ((item *)inout)[i]);
}

static item value(int world_rank, int index)
{
    return (item){2U * (world_rank * 31 + index) + 1, world_rank * 1000003U + index};
}

static item from_peer(int peer, int index)
{
    return value(trial.world_of_peer_0 + peer, index);
}

static item reduced(int peers, int index)
{
    item result = from_peer(0, index);
    for (int peer = 1; peer < peers; peer++)
        result = combine(result, from_peer(peer, index));
    return result;
}

static void fill(item *buffer, int place, int first, int count)
{
    for (int i = 0; trial.has_data && i < count; i++)
        buffer[(long)(place + i) * trial.step] = value(trial.world_of_self, first + i);
}

/* Also clears the place, so that the end of the trial can tell that nothing else was written. */
static void expect(int place, item wanted)
{
    if (!trial.has_data)
        return;
    item *found = &trial.out[(long)place * trial.step];
    CHECK(found->a == wanted.a && found->b == wanted.b);
    memset(found, UNTOUCHED, sizeof *found);
}

static void expect_block(int place, int peer, int first, int count)
{
    for (int i = 0; i < count; i++)
        expect(place + i, from_peer(peer, first + i));
}

static void forget(int count)
{
    for (int i = 0; trial.has_data && i < count; i++)
        memset(&trial.out[(long)i * trial.step], UNTOUCHED, sizeof(item));
}

/* The send buffer, which holds so many items; in place, they go to `place` in the receive buffer. */
static const void *input(bool may_be_in_place, int place, int count)
{
    bool is_in_place = trial.in_place && may_be_in_place;
    fill(is_in_place ? trial.out : trial.in, is_in_place ? place : 0, 0, count);
    return is_in_place ? MPI_IN_PLACE : trial.in;
}

static bool is_root(void)
{
    return trial.root == (trial.is_inter ? MPI_ROOT : trial.rank);
}

/* Some are 0, and the same both ways between two ranks. */
static int varied_count(int world_rank, int other)
{
    return trial.count * ((world_rank + other) % 3) / 2;
}

typedef struct {
    int counts[MOST_RANKS], places[MOST_RANKS];
} block_table;

/* Varied blocks lie in reverse order, with gaps. */
static block_table blocks(bool is_varied, int other)
{
    block_table table = {0};
    for (int peer = 0; peer < trial.peers; peer++) {
        table.counts[peer] = is_varied ? varied_count(trial.world_of_peer_0 + peer, other) : trial.count;
        table.places[peer] = is_varied ? (trial.peers - 1 - peer) * (trial.count + 1) : peer * trial.count;
    }
    return table;
}

static void try_bcast(void)
{
    fill(trial.out, 0, 0, is_root() ? trial.count : 0);
    CALL(Bcast, Ibcast, trial.out, trial.count, trial.type, trial.root);
    if (trial.root >= 0)
        expect_block(0, trial.root, 0, trial.count);
    forget(trial.count);
}

static void try_gather(void)
{
    bool is_varied = draw(2);
    bool is_for_all = draw(2);
    block_table table = blocks(is_varied, 0);
    int count = is_varied ? varied_count(trial.world_of_self, 0) : trial.count;
    const void *in = input(is_for_all || is_root(), table.places[trial.rank], count);
    if (is_for_all && is_varied)
        CALL(Allgatherv, Iallgatherv, in, count, trial.type, trial.out, table.counts, table.places, trial.type);
    else if (is_for_all)
        CALL(Allgather, Iallgather, in, count, trial.type, trial.out, count, trial.type);
    else if (is_varied)
        CALL(Gatherv, Igatherv, in, count, trial.type, trial.out, table.counts, table.places, trial.type, trial.root);
    else
        CALL(Gather, Igather, in, count, trial.type, trial.out, count, trial.type, trial.root);
    for (int peer = 0; (is_for_all || is_root()) && peer < trial.peers; peer++)
        expect_block(table.places[peer], peer, 0, table.counts[peer]);
}

static void try_scatter(void)
{
    bool is_varied = draw(2);
    block_table table = blocks(is_varied, 0);
    int count = is_varied ? varied_count(trial.world_of_self, 0) : trial.count;
    for (int peer = 0; peer < trial.peers; peer++)
        fill(trial.in, table.places[peer], peer * MOST_COUNT, table.counts[peer]);
    void *out = trial.in_place && is_root() ? MPI_IN_PLACE : trial.out;
    if (is_varied)
        CALL(Scatterv, Iscatterv, trial.in, table.counts, table.places, trial.type, out, count, trial.type, trial.root);
    else
        CALL(Scatter, Iscatter, trial.in, count, trial.type, out, count, trial.type, trial.root);
    if (trial.root >= 0 && out != MPI_IN_PLACE)
        expect_block(0, trial.root, trial.rank * MOST_COUNT, count);
}

static void try_alltoall(void)
{
    int form = draw(3);
    block_table table = blocks(form > 0, trial.world_of_self);
    int offsets[MOST_RANKS];
    MPI_Datatype types[MOST_RANKS];
    for (int peer = 0; peer < trial.peers; peer++) {
        fill(trial.in_place ? trial.out : trial.in, table.places[peer], peer * MOST_COUNT, table.counts[peer]);
        offsets[peer] = table.places[peer] * trial.step * (int)sizeof(item);
        types[peer] = trial.type;
    }
    const void *in = trial.in_place ? MPI_IN_PLACE : trial.in;
    if (form == 0)
        CALL(Alltoall, Ialltoall, in, trial.count, trial.type, trial.out, trial.count, trial.type);
    else if (form == 1)
        CALL(Alltoallv, Ialltoallv, in, table.counts, table.places, trial.type, trial.out, table.counts, table.places,
             trial.type);
    else
        CALL(Alltoallw, Ialltoallw, in, table.counts, offsets, types, trial.out, table.counts, offsets, types);
    for (int peer = 0; peer < trial.peers; peer++)
        expect_block(table.places[peer], peer, trial.rank * MOST_COUNT, table.counts[peer]);
}

static void try_reduce(void)
{
    bool is_for_all = draw(2);
    const void *in = input(is_for_all || is_root(), 0, trial.count);
    if (is_for_all)
        CALL(Allreduce, Iallreduce, in, trial.out, trial.count, trial.type, trial.op);
    else
        CALL(Reduce, Ireduce, in, trial.out, trial.count, trial.type, trial.op, trial.root);
    for (int i = 0; (is_for_all || is_root()) && i < trial.count; i++)
        expect(i, reduced(trial.peers, i));
}

/* Two groups must have the same total, which they deal out differently. */
static void try_reduce_scatter(void)
{
    bool is_varied = draw(2) && !trial.is_inter;
    int each = trial.is_inter ? trial.count / MOST_RANKS * trial.peers : trial.count;
    int counts[MOST_RANKS] = {0};
    int total = 0;
    int first = 0;
    for (int rank = 0; rank < trial.size; total += counts[rank++]) {
        counts[rank] = is_varied ? varied_count(rank, 0) : each;
        first = rank == trial.rank ? total : first;
    }
    const void *in = input(true, 0, total);
    if (is_varied)
        CALL(Reduce_scatter, Ireduce_scatter, in, trial.out, counts, trial.type, trial.op);
    else
        CALL(Reduce_scatter_block, Ireduce_scatter_block, in, trial.out, each, trial.type, trial.op);
    for (int i = 0; i < counts[trial.rank]; i++)
        expect(i, reduced(trial.peers, first + i));
    forget(trial.in_place ? total : 0);
}

static void try_scan(void)
{
    bool is_inclusive = draw(2);
    if (trial.is_inter)
        return;
    const void *in = input(true, 0, trial.count);
    if (is_inclusive)
        CALL(Scan, Iscan, in, trial.out, trial.count, trial.type, trial.op);
    else
        CALL(Exscan, Iexscan, in, trial.out, trial.count, trial.type, trial.op);
    for (int i = 0; trial.rank + is_inclusive > 0 && i < trial.count; i++)
        expect(i, reduced(trial.rank + is_inclusive, i));
    forget(trial.in_place ? trial.count : 0);
}

/* One rank comes late, and none may leave before it has come. */
static void try_barrier(void)
{
    double arrival = 0;
    if (draw(trial.size + trial.peers) == trial.world_of_self)
        for (double start = MPI_Wtime(); (arrival = MPI_Wtime()) < start + 1e-4;)
            continue;
    MPI_Barrier(trial.comm);
    double departure = MPI_Wtime();
    double latest = 0;
    MPI_Allreduce(&arrival, &latest, 1, MPI_DOUBLE, MPI_MAX, trial.comm);
    CHECK(departure >= latest);
}

static void draw_arguments(int boundary)
{
    static const int counts[] = {0, 1, 3, 17, 100, MOST_COUNT};
    trial.count = counts[draw(COUNT_OF(counts))];
    trial.in_place = draw(2) && !trial.is_inter;
    trial.is_nonblocking = draw(2);
    trial.step = 1 + draw(2);
    trial.type = item_types[trial.step];
    trial.op = draw(2) ? MPI_SUM : composition;
    int root = draw(trial.is_inter ? trial.size + trial.peers : trial.size);
    trial.root = root - trial.world_of_peer_0;
    if (trial.is_inter && (root < boundary) == (trial.world_of_self < boundary))
        trial.root = root == trial.world_of_self ? MPI_ROOT : MPI_PROC_NULL;
}

/* Its ranks are the first of the world. */
static void try_all(MPI_Comm comm, int boundary)
{
    static void (*const tries[])(void) = {try_bcast,          try_gather,   try_gather, try_scatter,
                                          try_alltoall,       try_alltoall, try_reduce, try_reduce,
                                          try_reduce_scatter, try_scan,     try_barrier};
    trial.comm = comm;
    trial.is_inter = boundary > 0;
    trial.rank = rank_in(comm);
    trial.size = trial.peers = size_of(comm);
    if (trial.is_inter)
        MPI_Comm_remote_size(comm, &trial.peers);
    trial.world_of_peer_0 = trial.world_of_self < boundary ? boundary : 0;
    for (int i = 0; i < 10 * COUNT_OF(tries); i++) {
        draw_arguments(boundary);
        tries[i % COUNT_OF(tries)]();
        size_t used = sizeof(item) * 2 * MOST_RANKS * (trial.count + 1);
        CHECK(!trial.has_data ||
              (*(char *)trial.out == UNTOUCHED && memcmp(trial.out, (char *)trial.out + 1, used - 1) == 0));
    }
    MPI_Comm_free(&comm);
}

/* Sums of these depend on their order. */
static void try_same_bits(void)
{
    enum { COUNT = 500 };
    double sums[COUNT];
    double first[COUNT];
    for (int count = 1; count <= COUNT; count *= COUNT) {
        for (int i = 0; i < count; i++)
            sums[i] = (trial.world_of_self % 2 ? 1e9 : -1e-3) / (3 + trial.world_of_self + i);
        MPI_Allreduce(MPI_IN_PLACE, sums, count, MPI_DOUBLE, MPI_SUM, WORLD);
        memcpy(first, sums, count * sizeof *sums);
        MPI_Bcast(first, count, MPI_DOUBLE, 0, WORLD);
        for (int i = 0; i < count; i++)
            CHECK(first[i] == sums[i]);
    }
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    trial.world_of_self = rank_in(WORLD);
    trial.has_data = argc == 1;
    if (trial.has_data) {
        trial.in = calloc(ROOM, sizeof(item));
        trial.out = malloc(ROOM * sizeof(item));
        CHECK(trial.in && trial.out && size_of(WORLD) <= MOST_RANKS);
        memset(trial.out, UNTOUCHED, ROOM * sizeof(item));
    }
    MPI_Type_contiguous(2, MPI_UNSIGNED, &item_types[1]);
    MPI_Type_create_resized(item_types[1], 0, 2 * sizeof(item), &item_types[2]);
    MPI_Type_commit(&item_types[1]);
    MPI_Type_commit(&item_types[2]);
    MPI_Op_create(compose, false, &composition);
    try_all(two_groups(1), 1);
    try_all(two_groups(5), 5);
    for (int size = size_of(WORLD); size > 0; size--) {
        MPI_Comm comm;
        MPI_Comm_split(WORLD, trial.world_of_self < size ? 0 : MPI_UNDEFINED, 0, &comm);
        if (comm != MPI_COMM_NULL)
            try_all(comm, 0);
    }
    try_same_bits();
    free(trial.in);
    free(trial.out);
    return finish();
}
