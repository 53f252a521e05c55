/* What the library leaves alone in the program that calls it. This one links libmartlet as a user would. */
#include "martlet/martlet.h"
#include "support/test.h"

#include <cblas.h>
#include <fenv.h>
#include <locale.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { THREADS = 2, N = 60 };

/* The library has functions of these names too. */
void *memory_allocate(void);
void node_open(void);

void *memory_allocate(void)
{
    abort();
}

void node_open(void)
{
    abort();
}

typedef struct {
    struct {
        cpu_set_t affinity;
        int rounding, traps, flags;
        size_t character_bytes; /* tells the locale */
    } threads[THREADS];
    void (*handlers[SIGSYS])(int);
    int openmp_threads, blas_threads;
    uint32_t environment;
} surroundings;

static void survey(surroundings *found)
{
    memset(found, 0, sizeof *found);
#pragma omp parallel num_threads(THREADS)
    {
        __auto_type own = &found->threads[omp_get_thread_num()];
        sched_getaffinity(0, sizeof own->affinity, &own->affinity);
        own->rounding = fegetround();
        own->traps = fegetexcept();
        own->flags = fetestexcept(FE_INVALID | FE_DIVBYZERO);
        own->character_bytes = MB_CUR_MAX;
    }
    for (int number = 1; number < SIGSYS; number++) {
        struct sigaction action;
        sigaction(number, NULL, &action);
        found->handlers[number] = action.sa_handler;
    }
    found->openmp_threads = omp_get_max_threads();
#ifdef OPENBLAS_VERSION
    found->blas_threads = openblas_get_num_threads();
#endif
    for (char **entry = environ; *entry; entry++)
        if (!strstr(*entry, "HWLOC_PLUGINS_PATH=")) /* PoCL sets it */
            found->environment = hash_text(found->environment, *entry);
}

static void fill_ones(void *context, const martlet_block *block)
{
    bool is_ours = fegetround() == FE_TONEAREST && MB_CUR_MAX == 1;
    for (int64_t i = 0; i < block->rows * block->columns; i++)
        block->values[i] = is_ours && !context ? 1 : NAN;
}

static martlet_status solve_singular_system(void)
{
    martlet_solver *solver = NULL;
    const double b[N] = {1};
    MARTLET_TRY(martlet_solver_create(MPI_COMM_WORLD, &(martlet_solver_options){THREADS, .block_size = 8}, &solver));
    martlet_status status = martlet_solver_benchmark(solver, N, NULL);
    if (status == MARTLET_OK)
        status = martlet_solver_solve(solver, &(martlet_system){N, .b = b, .fill = fill_ones}, NULL, NULL);
    martlet_solver_destroy(solver);
    return status;
}

static martlet_status step_talkative_deck(void)
{
    static const char deck[] =
        "print('hello') grid { cells = {64}, size = {6.4} } time { steps = 3 } openpmd { every = 1 }\n"
        "checkpoint { every = 1 } species { name = 'e', charge = -1, mass = 1, per_cell = 2, density = function(x) "
        "print(x) return 1 end }";
    martlet_plasma *plasma = NULL;
    martlet_plasma_options options = {.text = deck, .threads = THREADS, HAS_OPENCL ? "cpu,opencl:0" : NULL};
    MARTLET_TRY(martlet_plasma_create(MPI_COMM_WORLD, &options, &plasma));
    martlet_status status = martlet_plasma_step(plasma, 3);
    martlet_plasma_destroy(plasma);
    return status;
}

static void set_arithmetic(int rounding, int traps)
{
#pragma omp parallel num_threads(THREADS)
    {
        fesetenv(FE_DFL_ENV);
        fesetround(rounding);
        feenableexcept(traps);
    }
}

TEST(nothing_is_printed_and_no_setting_or_message_of_the_hosts_is_touched)
{
    int streams[] = {dup(STDOUT_FILENO), dup(STDERR_FILENO)};
    FILE *caught = tmpfile();
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    assert_non_null(setlocale(LC_ALL, "C.UTF-8"));
    set_arithmetic(FE_UPWARD, FE_INVALID | FE_DIVBYZERO);
    surroundings before;
    surroundings after;
    survey(&before);

    dup2(fileno(caught), STDOUT_FILENO);
    dup2(fileno(caught), STDERR_FILENO);
    martlet_status statuses[] = {solve_singular_system(), step_talkative_deck()};
    fflush(NULL);
    dup2(streams[0], STDOUT_FILENO);
    dup2(streams[1], STDERR_FILENO);

    survey(&after);
    set_arithmetic(FE_TONEAREST, 0);
    assert_ok(statuses[1]);
    assert_int_equal(statuses[0], MARTLET_SINGULAR);
    assert_memory_equal(&before, &after, sizeof before);
    assert_int_equal(lseek(fileno(caught), 0, SEEK_END), 0);
    int has_arrived = 0;
    MPI_Test(&request, &has_arrived, MPI_STATUS_IGNORE);
    assert_false(has_arrived);
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    fclose(caught);
}

static void *create_elsewhere(void *solver)
{
    assert_refused(martlet_solver_create(MPI_COMM_SELF, NULL, solver), "only the thread that initialised MPI");
    return NULL;
}

TEST(a_thread_that_mpi_does_not_allow_is_refused)
{
    pthread_t thread;
    martlet_solver *solver = NULL;
    pthread_create(&thread, NULL, create_elsewhere, &solver);
    pthread_join(thread, NULL);
}

/* The program names libmartlet-energy first, so the meter and martlet_message are that library's. */
TEST(both_libraries_have_one_message)
{
    martlet_meter *meter = NULL;
    assert_ok(martlet_meter_create(&meter));
    assert_refused(martlet_meter_end(meter, "none"), "has not begun");
    assert_refused(martlet_plasma_step(NULL, 1), "is NULL");
    martlet_meter_destroy(meter);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_is_printed_and_no_setting_or_message_of_the_hosts_is_touched),
        cmocka_unit_test(a_thread_that_mpi_does_not_allow_is_refused),
        cmocka_unit_test(both_libraries_have_one_message),
    };
    martlet_solver *solver = NULL;
    setenv("CMOCKA_TEST_ABORT", "1", true);
    setenv("HWLOC_COMPONENTS", "-opencl", true); /* or MPI would start the driver before the library does */
    assert_refused(martlet_solver_create(MPI_COMM_WORLD, NULL, &solver), "MPI is not initialised");
    MPI_Init(NULL, NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    MPI_Finalize();
    assert_refused(martlet_solver_create(MPI_COMM_WORLD, NULL, &solver), "MPI has been finalised");
    return failures;
}
