/* Each rank changes all that a process would have to itself, lets the others run, and finds it as it left it. */
#include "../mpi/check.h"

#include <getopt.h>
#include <unistd.h>

#ifndef LENGTH
#define LENGTH 16
#endif

static int own;
static int zeros[LENGTH];
static int initialised[LENGTH] = {7, [LENGTH - 1] = 9};
static _Thread_local int thread_local_value = 5;
static int constructions;
static int exit_calls;

__attribute__((constructor)) static void construct(void)
{
    constructions++;
}

__attribute__((destructor)) static void destruct(void)
{
    printf("rank %d made %d exit calls\n", own, exit_calls);
}

static void last_exit_call(void)
{
    CHECK(exit_calls++ == 1);
    finish();
}

static void first_exit_call(void)
{
    CHECK(exit_calls++ == 0);
}

/* The message lands in a global while its receiver is away. */
static void check_globals(void)
{
    CHECK(constructions == 1 && thread_local_value == 5 && initialised[0] == 7 && initialised[LENGTH - 1] == 9);
    for (int i = 0; i < LENGTH; i++) {
        CHECK(zeros[i] == 0);
        initialised[i] = own + i;
    }
    thread_local_value = own;
    int ranks = size_of(WORLD);
    int previous = (own + ranks - 1) % ranks;
    MPI_Sendrecv(initialised, LENGTH, MPI_INT, (own + 1) % ranks, 0, zeros, LENGTH, MPI_INT, previous, 0, WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
    CHECK(thread_local_value == own);
    for (int i = 0; i < LENGTH; i++)
        CHECK(zeros[i] == previous + i && initialised[i] == own + i);
}

/* Given: -ab file --size 3 */
static void check_options(int argc, char **argv)
{
    const struct option names[] = {{"size", required_argument, NULL, 's'}, {0}};
    CHECK(getopt_long(argc, argv, "ab", names, NULL) == 'a');
    MPI_Barrier(WORLD);
    CHECK(getopt_long(argc, argv, "ab", names, NULL) == 'b');
    MPI_Barrier(WORLD);
    CHECK(getopt_long(argc, argv, "ab", names, NULL) == 's');
    MPI_Barrier(WORLD);
    CHECK(strcmp(optarg, "3") == 0);
    *optarg = '4';
    CHECK(getopt_long(argc, argv, "ab", names, NULL) == -1 && optind == 4 && strcmp(argv[optind], "file") == 0);
}

// NOLINTBEGIN(cert-msc30-c,cert-msc32-c,cert-msc50-cpp,cert-msc51-cpp): they are under test
static void check_random_numbers(void)
{
    CHECK(rand() == 1804289383); /* the C library's first, with no seed */
    srand(own);
    srand48(own);
    int first = rand();
    double fraction = drand48();
    srand(own);
    srand48(own);
    MPI_Barrier(WORLD);
    CHECK(rand() == first && drand48() == fraction);
    static int32_t table[32];
    char *earlier = initstate(1, (char *)table, sizeof table);
    MPI_Barrier(WORLD);
    CHECK(random() == 1804289383 && setstate(earlier) == (char *)table);
}
// NOLINTEND(cert-msc30-c,cert-msc32-c,cert-msc50-cpp,cert-msc51-cpp)

static void check_tokens(void)
{
    char text[] = "a b";
    strtok(text, " ");
    MPI_Barrier(WORLD);
    CHECK(strtok(NULL, " ") == &text[2]);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    own = rank_in(WORLD);
    atexit(last_exit_call);
    atexit(first_exit_call);
    check_globals();
    check_options(argc, argv);
    check_random_numbers();
    check_tokens();
    if (own % 2)
        exit(0);
    return 0;
}
