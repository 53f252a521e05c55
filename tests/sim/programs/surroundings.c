/* Of five ranks, all but rank 0 send their output elsewhere, each in its own way, and each works in its own folder. */
#include "../mpi/check.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static void redirect(int own)
{
    if (own == 1) {
        CHECK(freopen("output", "w", stdout) && freopen("../input", "r", stdin));
    } else if (own == 2) {
        dup2(creat("output", 0600), STDOUT_FILENO);
        CHECK(freopen("../input", "r", stdin));
    } else if (own == 3) {
        close(STDOUT_FILENO);
        CHECK(creat("output", 0600) == STDOUT_FILENO);
    } else if (own == 4) {
        fclose(stdout);
        fclose(stderr);
    }
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int own = rank_in(WORLD);
    char name[MPI_MAX_PROCESSOR_NAME];
    char host[MPI_MAX_PROCESSOR_NAME];
    MPI_Get_processor_name(name, &(int){0});
    CHECK(gethostname(host, sizeof host) == 0 && strcmp(name, host) == 0);
    sprintf(name, "rank%d", own);
    mkdir(name, 0700);
    CHECK(chdir(name) == 0);
    MPI_Barrier(WORLD);
    redirect(own);
    for (int line = 0; line < 2; line++) {
        MPI_Barrier(WORLD);
        printf("rank %d, line %d\n", own, line);
        CHECK((own != 1 && own != 2) || getchar() == 'a' + line);
    }
    MPI_Barrier(WORLD);
    if (argc > 1 && own == 4)
        abort();
    return finish();
}
