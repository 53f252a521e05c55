#include "../mpi/check.h"
#include "library.h"

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    for (int i = 1; i <= 3; i++) {
        MPI_Barrier(WORLD);
        CHECK(step() == 10 + i && barriers_counted == i);
    }
    return finish();
}
