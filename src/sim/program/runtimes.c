#include "sim/program/runtimes.h"

#include "base/arith.h"
#include "sim/engine/globals.h"
#include "sim/job.h"
#include "sim/program/objects.h"
#include "sim/program/surroundings.h"

#include <dlfcn.h>

typedef void *symbol_finder(const char *symbol);

/* The C++ ABI's record of the exceptions that a thread is handling. */
typedef struct {
    void *caught;
    unsigned uncaught;
} exception_state;

static struct {
    void (*set_max_active_levels)(int), (*set_num_threads)(int);
    int (*get_level)(void); /* if its state is shared */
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

/* With one thread, all that GCC's OpenMP knows of a rank hangs from its thread-local block. LLVM's keeps a table. */
static void privatise_openmp(symbol_finder *find)
{
    openmp.set_max_active_levels = (void (*)(int))find("omp_set_max_active_levels");
    openmp.set_num_threads = (void (*)(int))find("omp_set_num_threads");
    openmp.get_level = find("__kmpc_fork_call") ? (int (*)(void))find("omp_get_level") : NULL;
    if (find("GOMP_parallel") && !openmp.get_level) {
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
    if (openmp.set_max_active_levels && openmp.set_num_threads) {
        openmp.set_max_active_levels(0);
        openmp.set_num_threads(1);
    }
    if (openmp.get_level)
        surroundings_watch_openmp(openmp.get_level);
}
