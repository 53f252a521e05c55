/* A job that goes wrong, or is merely awkward, in the way that its argument names. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONG_MESSAGE = 1 << 20 };

static int runs;
static char large[LONG_MESSAGE];

static void spin(void)
{
    for (int found = 0; !found;)
        MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
}

/* Long messages with data that is checked, and one that is cancelled, between ranks far apart. */
static int exchange(int rank, int far)
{
    MPI_Request request;
    MPI_Status status;
    int is_cancelled = 0;
    MPI_Issend(large, LONG_MESSAGE, MPI_CHAR, far, 1, MPI_COMM_WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &is_cancelled);
    int wrong = !is_cancelled + (++runs != 1) + (large[0] != 0);
    for (int bytes = 1; bytes <= LONG_MESSAGE; bytes *= 16) {
        memset(large, rank, (size_t)bytes);
        MPI_Sendrecv_replace(large, bytes, MPI_CHAR, far, 0, far, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        wrong += large[0] != far || large[bytes - 1] != far;
    }
    return wrong + (chdir("/") != 0);
}

int main(int argc, char **argv)
{
    int rank = 0;
    int ranks = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int far = ranks - 1 - rank;
    if (strcmp(argv[1], "send") == 0)
        MPI_Send(large, LONG_MESSAGE, MPI_CHAR, far, 7, MPI_COMM_WORLD);
    if (strcmp(argv[1], "receive") == 0 && far == 0)
        MPI_Recv(large, 1, MPI_CHAR, 0, 5, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (strcmp(argv[1], "spin") == 0 && rank == 0)
        spin();
    if (strcmp(argv[1], "exit") == 0 && far == 0)
        exit(42);
    if (strcmp(argv[1], "exchange") == 0 && exchange(rank, far) > 0)
        return 1;
    return MPI_Finalize();
}
