#include "sim/program/runtimes.h"

#include "base/arith.h"
#include "sim/engine/globals.h"
#include "sim/engine/halt.h"
#include "sim/engine/rank.h"
#include "sim/job.h"
#include "sim/linked/hooks.h"
#include "sim/program/objects.h"
#include "sim/program/surroundings.h"

#include <dlfcn.h>

typedef void *symbol_finder(const char *symbol);

/* The C++ ABI's record of the exceptions that a thread is handling. */
typedef struct {
    void *caught;
    unsigned uncaught;
} exception_state;

/* All NULL if the program has no OpenMP. */
static struct {
    bool is_llvm;
    void (*set_num_threads)(int);
    int (*get_level)(void), (*get_active_level)(void), (*pause_resource_all)(int);
} openmp;

static void privatise_exceptions(symbol_finder *find)
{
    char *(*thread_exceptions)(void) = (char *(*)(void))find("__cxa_get_globals");
    if (thread_exceptions)
        globals_add((global_region){thread_exceptions(), sizeof(exception_state)}, current_job.ranks);
}

/* std::cout and its kin, which a rank may silence or redirect. They are constructed once, by std::ios_base::Init. */
static void privatise_streams(symbol_finder *find)
{
    static const char *const names[] = {"_ZSt3cin", "_ZSt4cout", "_ZSt4cerr", "_ZSt4clog"};
    void (*construct)(char *) = (void (*)(char *))find("_ZNSt8ios_base4InitC1Ev");
    if (!construct)
        return;
    construct(&(char){0});
    for (int i = 0; i < COUNT_OF(names); i++) {
        char *stream = find(names[i]);
        const ElfW(Sym) *symbol = NULL;
        if (dladdr1(stream, &(Dl_info){0}, (void **)&symbol, RTLD_DL_SYMENT) && symbol)
            globals_add((global_region){stream, symbol->st_size, symbol->st_size}, current_job.ranks);
    }
}

/* All that GCC's OpenMP knows of a rank, its other threads too, hangs from a thread-local block. LLVM's has a table. */
static void privatise_openmp(symbol_finder *find)
{
    openmp.is_llvm = find("__kmpc_fork_call");
    openmp.set_num_threads = (void (*)(int))find("omp_set_num_threads");
    openmp.get_level = (int (*)(void))find("omp_get_level");
    openmp.get_active_level = (int (*)(void))find("omp_get_active_level");
    openmp.pause_resource_all = (int (*)(int))find("omp_pause_resource_all");
    if (find("GOMP_parallel") && !openmp.is_llvm) {
        loaded_object runtime = object_holding(find("GOMP_parallel"));
        object_privatise_thread_locals(&runtime);
    }
}

void runtimes_make_private(symbol_finder *find)
{
    privatise_exceptions(find);
    privatise_streams(find);
    privatise_openmp(find);
}

void runtimes_start(void)
{
    if (openmp.set_num_threads) {
        openmp.set_num_threads(1);
        surroundings_watch_rank();
    }
}

void runtimes_finish(void)
{
    enum { SOFT_PAUSE = 1 }; /* it ends the rank's idle threads */
    if (openmp.pause_resource_all && !openmp.is_llvm)
        openmp.pause_resource_all(SOFT_PAUSE);
}

bool runtimes_have_team(void)
{
    return openmp.get_active_level && openmp.get_active_level() > 0;
}

static const char without_teams[] = "If its answer does not depend on the size of its teams, set OMP_THREAD_LIMIT=1";

void runtimes_check_can_leave(void)
{
    const sim_rank *rank = running_rank;
    if (openmp.is_llvm && openmp.get_level() > 0)
        halt(MARTLET_FAILED, "rank %d calls %s in a parallel region, which LLVM's OpenMP cannot leave; build with GCC",
             rank->index, rank->call);
    if (runtimes_have_team())
        halt(MARTLET_FAILED, "rank %d calls %s in a parallel region of several threads, which cannot be simulated. %s",
             rank->index, rank->call, without_teams);
}

/* LLVM's ranks would share one pool of threads, and with it their threadprivate variables. */
void martlet_sim_check_team(int threads)
{
    if (threads > 1 && openmp.is_llvm && running_rank)
        halt(MARTLET_FAILED, "rank %d asks for %d threads, which LLVM's OpenMP cannot give it; build with GCC. %s",
             running_rank->index, threads, without_teams);
}
