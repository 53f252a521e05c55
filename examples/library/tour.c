/* Solves a distributed system, steps a plasma, and meters both. Run it alone, or under mpirun. */
#include <martlet/martlet.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1000 };

static const char deck[] =
    "grid { cells = {64}, size = {2 * math.pi} }\n"
    "time { dt = 0.05, steps = 60 }\n"
    "species { name = 'electron', charge = -1, mass = 1, density = 1, per_cell = param('per_cell', 16),\n"
    "          load = 'quiet', drift = function(x) return 0.01 * math.sin(x), 0, 0 end }\n";

static int rank, ranks;

static void check(martlet_status status)
{
    if (status == MARTLET_OK)
        return;
    fprintf(stderr, "tour: %s\n", martlet_message());
    MPI_Abort(MPI_COMM_WORLD, (int)status);
}

/* A(i, j) = 2^-|i - j|, in blocks of 32 columns dealt round the ranks. b is A's first column, so x = (1, 0, 0, ...). */
static void solve_a_system(void)
{
    martlet_layout layout = {.grid_columns = ranks, .block_columns = 32};
    martlet_share share = martlet_layout_share(&layout, N, rank);
    double *a = (double *)malloc(sizeof(double) * N * share.columns);
    double b[N];
    double x[N];
    for (int64_t j = 0; j < share.columns; j++)
        for (int64_t i = 0; i < N; i++)
            a[i + j * N] = exp2(-fabs((double)(i - martlet_layout_column(&layout, share.grid_column, j))));
    for (int i = 0; i < N; i++)
        b[i] = exp2(-i);

    martlet_solver *solver = NULL;
    martlet_system system = {.n = N, .a = a, .b = b, .layout = layout};
    martlet_solver_report report;
    check(martlet_solver_create(MPI_COMM_WORLD, NULL, &solver));
    check(martlet_solver_solve(solver, &system, x, &report));
    if (rank == 0)
        printf("x = (%.3f, %.3f, ...), with a scaled residual of %.2g\n", x[0], fabs(x[1]), report.residual);
    martlet_solver_destroy(solver);
    free(a);
}

/* A Langmuir wave, whose energy goes from the electrons to the field and back. */
static void step_a_plasma(void)
{
    const char *settings[] = {"per_cell=32", NULL};
    martlet_plasma_options options = {.text = deck, .settings = settings};
    martlet_plasma *plasma = NULL;
    check(martlet_plasma_create(MPI_COMM_WORLD, &options, &plasma));
    for (int i = 0; i < 3; i++) {
        martlet_plasma_state state;
        float ex[64];
        check(martlet_plasma_step(plasma, 20));
        check(martlet_plasma_measure(plasma, &state));
        check(martlet_plasma_field(plasma, MARTLET_EX, NULL, ex));
        if (rank == 0)
            printf("t = %g: field energy %.10g, kinetic energy %.10g, Ex = %.4f at the crest\n", state.time,
                   state.field_energy[MARTLET_EX], state.kinetic_energy[0], ex[16]);
    }
    martlet_plasma_destroy(plasma);
}

static void meter(martlet_meter *node, const char *name, void (*work)(void))
{
    martlet_region region;
    check(martlet_meter_begin(node, name));
    work();
    check(martlet_meter_end(node, name));
    check(martlet_meter_region(node, name, &region));
    if (rank == 0) /* the joules are NaN on a node without counters */
        printf("The %s took %.3f s and %.3g J.\n", name, region.seconds, region.joules);
}

int main(int argc, char **argv)
{
    int level = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    martlet_meter *node = NULL;
    check(martlet_meter_create(&node));
    meter(node, "solve", solve_a_system);
    meter(node, "plasma", step_a_plasma);
    martlet_meter_destroy(node);
    MPI_Finalize();
    return 0;
}
