/*
 * The simulator's benchmarks, in plain MPI, for any simulator to run: workloads NAME BYTES X Y Z [ROUNDS]
 * With -DNULLBUF there are no buffers; a peer that needs some can define BUFFER(bytes) as it likes. Otherwise the data
 * are real and are checked.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined NULLBUF
#define BUFFER(bytes) ((void)(bytes), NULL)
#endif
#if defined BUFFER
#define HAS_DATA 0
#else
#define HAS_DATA 1
#define BUFFER(bytes) calloc(1, (bytes) + 1)
#endif

enum { ROUNDS = 10, FACES = 6 };

typedef struct {
    int rank, ranks, bytes, grid[3], rounds;
    char *out, *in;
} workload;

static char *block(const workload *job, char *buffer, int index)
{
    return HAS_DATA ? buffer + (size_t)index * (size_t)job->bytes : buffer;
}

static char mark(int from, int to)
{
    return (char)((from * 7 + to) & 127);
}

/* Packs, or unpacks, the blocks whose place has the bit. Returns how many there are. */
static int move_blocks(const workload *job, char *packed, int bit, int unpacks)
{
    int count = job->ranks / (2 * bit) * bit + (job->ranks % (2 * bit) > bit ? job->ranks % (2 * bit) - bit : 0);
    for (int place = bit, moved = 0; HAS_DATA && moved < count; place = (place + 1) | bit, moved++)
        memcpy(unpacks ? block(job, job->out, place) : block(job, packed, moved),
               unpacks ? block(job, packed, moved) : block(job, job->out, place), (size_t)job->bytes);
    return count;
}

/* Each workload returns how many of its results are wrong. */
static int bruck(const workload *job)
{
    int wrong = 0;
    char *received = block(job, job->in, (job->ranks + 1) / 2);
    for (int i = 0; HAS_DATA && i < job->ranks; i++)
        memset(block(job, job->out, i), mark(job->rank, (job->rank + i) % job->ranks), (size_t)job->bytes);
    for (int bit = 1; bit < job->ranks; bit *= 2) {
        int bytes = move_blocks(job, job->in, bit, 0) * job->bytes;
        MPI_Sendrecv(job->in, bytes, MPI_BYTE, (job->rank + bit) % job->ranks, 0, received, bytes, MPI_BYTE,
                     (job->rank - bit + job->ranks) % job->ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        move_blocks(job, received, bit, 1);
    }
    for (int i = 0; HAS_DATA && i < job->ranks; i++)
        wrong += *block(job, job->out, i) != mark((job->rank - i + job->ranks) % job->ranks, job->rank);
    return wrong;
}

static int spread(const workload *job)
{
    int wrong = 0;
    int others = job->ranks - 1;
    MPI_Request *requests = (MPI_Request *)malloc(2 * (size_t)job->ranks * sizeof(MPI_Request));
    for (int i = 0; HAS_DATA && i < job->ranks; i++)
        memset(block(job, job->out, i), mark(job->rank, i), (size_t)job->bytes);
    for (int i = 0; i < others; i++) {
        int from = (job->rank + others - i) % job->ranks;
        MPI_Irecv(block(job, job->in, from), job->bytes, MPI_BYTE, from, 0, MPI_COMM_WORLD, &requests[i]);
    }
    for (int i = 0; i < others; i++) {
        int to = (job->rank + 1 + i) % job->ranks;
        MPI_Isend(block(job, job->out, to), job->bytes, MPI_BYTE, to, 0, MPI_COMM_WORLD, &requests[others + i]);
    }
    MPI_Waitall(2 * others, requests, MPI_STATUSES_IGNORE);
    free(requests);
    for (int i = 0; HAS_DATA && i < job->ranks; i++)
        wrong += i != job->rank && *block(job, job->in, i) != mark(i, job->rank);
    return wrong;
}

static int halo(const workload *job)
{
    int wrong = 0;
    int neighbours[FACES];
    MPI_Request requests[2 * FACES];
    for (int face = 0, stride = 1; face < FACES; stride *= face % 2 ? job->grid[face / 2] : 1, face++) {
        int size = job->grid[face / 2];
        int here = job->rank / stride % size;
        neighbours[face] = job->rank + ((here + (face % 2 ? size - 1 : 1)) % size - here) * stride;
    }
    if (HAS_DATA)
        memset(job->out, mark(job->rank, 0), FACES * (size_t)job->bytes);
    for (int round = 0; round < job->rounds; round++) {
        for (int i = 0; i < FACES; i++)
            MPI_Irecv(block(job, job->in, i), job->bytes, MPI_BYTE, neighbours[i], i ^ 1, MPI_COMM_WORLD, &requests[i]);
        for (int i = 0; i < FACES; i++)
            MPI_Isend(block(job, job->out, i), job->bytes, MPI_BYTE, neighbours[i], i, MPI_COMM_WORLD,
                      &requests[FACES + i]);
        MPI_Waitall(2 * FACES, requests, MPI_STATUSES_IGNORE);
    }
    for (int i = 0; HAS_DATA && i < FACES; i++)
        wrong += *block(job, job->in, i) != mark(neighbours[i], 0);
    return wrong;
}

static int allreduce(const workload *job)
{
    int count = job->bytes / (int)sizeof(double);
    for (int i = 0; HAS_DATA && i < count; i++)
        ((double *)job->out)[i] = job->rank;
    for (int round = 0; round < job->rounds; round++)
        MPI_Allreduce(job->out, job->in, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return HAS_DATA && count > 0 && ((double *)job->in)[count - 1] != job->ranks * (job->ranks - 1.0) / 2;
}

static int number(const char *text)
{
    return (int)strtol(text, NULL, 10);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    if (argc < 6)
        return MPI_Abort(MPI_COMM_WORLD, 2);
    workload job = {0,
                    0,
                    number(argv[2]),
                    {number(argv[3]), number(argv[4]), number(argv[5])},
                    argc > 6 ? number(argv[6]) : ROUNDS,
                    NULL,
                    NULL};
    MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &job.ranks);
    char name = argv[1][0];
    size_t room = (size_t)job.bytes * (size_t)(name == 'a' ? 1 : name == 'h' ? FACES : job.ranks + 1);
    job.out = (char *)BUFFER(room);
    job.in = (char *)BUFFER(room);
    double began = MPI_Wtime();
    int wrong = (name == 'a' ? allreduce : name == 'b' ? bruck : name == 'h' ? halo : spread)(&job);
    double own[] = {MPI_Wtime() - began, (double)wrong};
    double worst[] = {0, 0};
    MPI_Reduce(own, worst, 2, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
    if (job.rank == 0)
        printf("RESULT %s in %.3f us, data %s\n", argv[1], worst[0] * 1e6,
               !HAS_DATA      ? "unchecked"
               : worst[1] > 0 ? "wrong"
                              : "right");
    if (HAS_DATA) {
        free(job.out);
        free(job.in);
    }
    MPI_Finalize();
    return 0;
}
