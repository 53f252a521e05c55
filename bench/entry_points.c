/* The library's entry points, for width.sh: entry_points JOB SIZE [DECK] */
#include <martlet/martlet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(martlet_status status)
{
    if (status == MARTLET_OK)
        return;
    fprintf(stderr, "%s\n", martlet_message());
    MPI_Abort(MPI_COMM_WORLD, 1);
}

static void *zeros(int64_t count, size_t size)
{
    void *data = calloc(count + 1, size);
    if (!data)
        abort();
    return data;
}

static double entry(int64_t row, int64_t column)
{
    uint64_t bits = ((uint64_t)row << 32 | (uint64_t)column) * 0x9E3779B97F4A7C15U + 1;
    bits = (bits ^ bits >> 31) * 0xBF58476D1CE4E5B9U;
    return (double)(int64_t)((bits ^ bits >> 29) * 0x94D049BB133111EBU) * 0x1p-63;
}

static void fill(void *context, const martlet_block *block)
{
    (void)context;
    for (int64_t j = 0; j < block->columns; j++)
        for (int64_t i = 0; i < block->rows; i++)
            block->values[i + j * block->rows] = entry(block->first_row + i, block->first_column + j);
}

/* The ranks make one column of ScaLAPACK's grid. */
static void solve_stored(martlet_solver *solver, int64_t n)
{
    int rank = 0;
    martlet_layout layout = {.block_rows = 37, .block_columns = 37};
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &layout.grid_rows);
    martlet_share share = martlet_layout_share(&layout, n, rank);
    double *a = zeros(share.rows * (share.columns + 1), sizeof *a);
    double *b = a + share.rows * share.columns;
    int64_t *rows = zeros(share.rows, sizeof *rows);
    for (int64_t i = 0; i < share.rows; i++) {
        rows[i] = martlet_layout_row(&layout, share.grid_row, i);
        b[i] = 1;
    }
    for (int64_t j = 0; j < share.columns; j++)
        for (int64_t i = 0, column = martlet_layout_column(&layout, share.grid_column, j); i < share.rows; i++)
            a[i + j * share.rows] = entry(rows[i], column);
    check(martlet_solver_solve(solver, &(martlet_system){n, a, b, .layout = layout}, b, NULL));
    free(rows);
    free(a);
}

static void solve_filled(martlet_solver *solver, int64_t n)
{
    double *b = zeros(n, sizeof *b);
    b[0] = 1;
    check(martlet_solver_solve(solver, &(martlet_system){n, .b = b, .fill = fill}, b, NULL));
    free(b);
}

static void use_solver(const char *job, int64_t size)
{
    martlet_solver *solver = NULL;
    martlet_solver_options options = {.precision = strcmp(job, "solve_mixed") == 0 ? MARTLET_MIXED : MARTLET_FP64};
    check(martlet_solver_create(MPI_COMM_WORLD, &options, &solver));
    if (strcmp(job, "solve_benchmark") == 0)
        check(martlet_solver_benchmark(solver, size, &(martlet_solver_report){0}));
    else if (strcmp(job, "solve_filled") == 0)
        solve_filled(solver, size);
    else if (strcmp(job, "solve_many") == 0)
        while (size-- > 0)
            solve_stored(solver, 101);
    else
        solve_stored(solver, size);
    martlet_solver_destroy(solver);
}

/* It reads a few cells after every step, and everything at the end. */
static void use_plasma(const char *deck, const char *size)
{
    char setting[32];
    snprintf(setting, sizeof setting, "n=%s", size);
    martlet_plasma *plasma = NULL;
    check(martlet_plasma_create(MPI_COMM_WORLD,
                                &(martlet_plasma_options){deck, .settings = (const char *[]){setting, NULL}}, &plasma));
    const martlet_plasma_description *about = martlet_plasma_describe(plasma);
    float *values = zeros(about->cells[0] * about->cells[1] * about->cells[2], sizeof *values);
    for (int64_t step = 0; step < about->last_step; step++) {
        check(martlet_plasma_step(plasma, 1));
        check(martlet_plasma_field(plasma, MARTLET_EX, &(martlet_box){.count = {2, 2, 2}}, values));
    }
    check(martlet_plasma_measure(plasma, &(martlet_plasma_state){0}));
    for (martlet_field field = MARTLET_EX; field <= MARTLET_RHO; field++)
        check(martlet_plasma_field(plasma, field, NULL, values));
    check(martlet_plasma_density(plasma, 0, NULL, values));
    check(martlet_plasma_particles(plasma, 0, &(const martlet_particle *){NULL}, &(int64_t){0}));
    free(values);
    martlet_plasma_destroy(plasma);
}

/* Each name is used a hundred times. */
static void use_meter(int64_t names)
{
    martlet_meter *meter = NULL;
    check(martlet_meter_create(&meter));
    for (int64_t call = 0; call < 100 * names; call++) {
        char name[32];
        snprintf(name, sizeof name, "region %d", (int)(call % names));
        check(martlet_meter_begin(meter, name));
        check(martlet_meter_end(meter, name));
        check(martlet_meter_region(meter, name, &(martlet_region){0}));
    }
    martlet_meter_destroy(meter);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    int64_t size = strtoll(argv[2], NULL, 10);
    if (strcmp(argv[1], "meter") == 0) {
        use_meter(size);
        return 0;
    }
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    if (strcmp(argv[1], "plasma") == 0)
        use_plasma(argv[3], argv[2]);
    else
        use_solver(argv[1], size);
    return MPI_Finalize();
}
