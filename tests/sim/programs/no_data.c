/* Each kind of transfer, with real buffers or, given an argument, with NULL. It prints what must not differ. */
#include "../mpi/check.h"

enum { LENGTH = 5000 };

int main(int argc, char **argv)
{
    static double storage[3][LENGTH];
    MPI_Init(&argc, &argv);
    double *out = argc > 1 ? NULL : storage[0];
    double *in = argc > 1 ? NULL : storage[1];
    int next = (rank_in(WORLD) + 1) % size_of(WORLD);
    MPI_Datatype gapped;
    MPI_Type_vector(LENGTH / 2, 1, 2, MPI_DOUBLE, &gapped);
    MPI_Type_commit(&gapped);
    MPI_Status status;
    int count;
    MPI_Sendrecv(out, 1, gapped, next, 0, in, LENGTH, MPI_DOUBLE, MPI_ANY_SOURCE, 0, WORLD, &status);
    MPI_Get_count(&status, MPI_DOUBLE, &count);
    CHECK(count == LENGTH / 2);
    MPI_Comm half;
    MPI_Comm_split(WORLD, next % 2, 0, &half);
    MPI_Allreduce(out, in, LENGTH, MPI_DOUBLE, MPI_SUM, half);
    MPI_Win window;
    MPI_Win_create(argc > 1 ? NULL : storage[2], sizeof storage[2], sizeof(double), MPI_INFO_NULL, WORLD, &window);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, next, 0, window);
    MPI_Put(out, 1, gapped, next, 0, 1, gapped, window);
    MPI_Get_accumulate(out, 9, MPI_DOUBLE, in, 9, MPI_DOUBLE, next, 1, 9, MPI_DOUBLE, MPI_SUM, window);
    MPI_Win_unlock(next, window);
    MPI_Win_free(&window);
    printf("rank %d of %d at %.12f\n", rank_in(half), size_of(half), MPI_Wtime());
    return finish();
}
