#include "sim/program/modules.h"

#include "base/arith.h"
#include "sim/engine/globals.h"
#include "sim/engine/halt.h"
#include "sim/engine/rank.h"
#include "sim/job.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_MODULES = 256 };

/* The C++ ABI's record of the exceptions that a thread is handling. */
typedef struct {
    void *caught;
    unsigned uncaught;
} exception_state;

void *thread_local_block(const size_t *module_and_offset) __asm__("__tls_get_addr");

static struct {
    void *program; /* NULL, which is RTLD_DEFAULT, if it was started by itself */
    int count;
    const sim_module *all[MOST_MODULES]; /* each after those that it needs */
    void (*limit_active_levels)(int), (*limit_threads)(int);
} modules;

void martlet_sim_register(const sim_module *module)
{
    if (running_rank)
        halt(MARTLET_FAILED, "rank %d loaded a library that was built with martlet cc; link it to the program instead",
             running_rank->index);
    if (modules.count++ < MOST_MODULES)
        modules.all[modules.count - 1] = module;
}

static void check_modules(void)
{
    if (modules.count > MOST_MODULES)
        halt(MARTLET_BAD_INPUT, "the program has more than the limit of %d shared libraries", MOST_MODULES);
    for (int i = 0; i < modules.count; i++)
        if (modules.all[i]->abi != SIM_MODULE_ABI)
            halt(MARTLET_BAD_INPUT, "the program was built by another version of martlet cc; build it again");
}

static const char *find_along_path(const char *name, char path[PATH_MAX])
{
    for (const char *folders = getenv("PATH"); folders && *folders;) {
        int length = (int)strcspn(folders, ":");
        snprintf(path, PATH_MAX, "%.*s/%s", length > 0 ? length : 1, length > 0 ? folders : ".", name);
        if (access(path, X_OK) == 0)
            return path;
        folders += length + (folders[length] == ':');
    }
    snprintf(path, PATH_MAX, "./%s", name);
    return path;
}

program_main *modules_load(const char *name)
{
    char found[PATH_MAX];
    const char *path = strchr(name, '/') ? name : find_along_path(name, found);
    if (access(path, R_OK) != 0)
        halt(MARTLET_BAD_INPUT, "%s: %s", name, strerror(errno));
    if (!(modules.program = dlopen(path, RTLD_NOW | RTLD_LOCAL)))
        halt(MARTLET_BAD_INPUT, "cannot load the program; was it built with martlet cc?\n  %s", dlerror());
    check_modules();
    if (modules.count == 0 || !modules.all[modules.count - 1]->entry)
        halt(MARTLET_BAD_INPUT, "%s is not a program that was built with martlet cc", name);
    return *modules.all[modules.count - 1]->entry;
}

typedef ElfW(Phdr) elf_segment;

static const elf_segment *segment_holding(const struct dl_phdr_info *object, const void *address)
{
    for (const elf_segment *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++)
        if (segment->p_type == PT_LOAD && (uintptr_t)address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return segment;
    return NULL;
}

static const elf_segment *segment_of_type(const struct dl_phdr_info *object, uint32_t type)
{
    for (const elf_segment *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++)
        if (segment->p_type == type)
            return segment;
    return NULL;
}

/* The part that is read-only once it is relocated stays shared. */
static void add_writable_segments(const struct dl_phdr_info *object)
{
    const elf_segment *fixed = segment_of_type(object, PT_GNU_RELRO);
    for (const elf_segment *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        int64_t start = max64((int64_t)segment->p_vaddr, fixed ? (int64_t)(fixed->p_vaddr + fixed->p_memsz) : 0);
        int64_t bytes = (int64_t)(segment->p_vaddr + segment->p_memsz) - start;
        int64_t initial = max64((int64_t)(segment->p_vaddr + segment->p_filesz) - start, 0);
        char *address = (char *)(object->dlpi_addr + (uintptr_t)start); // NOLINT(performance-no-int-to-ptr)
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W) && bytes > 0)
            globals_add((global_region){address, (size_t)bytes, (size_t)initial, .has_own_pages = true},
                        current_job.ranks);
    }
}

static void add_thread_locals(const struct dl_phdr_info *object)
{
    const elf_segment *segment = segment_of_type(object, PT_TLS);
    if (!segment || segment->p_memsz == 0)
        return;
    char *block = thread_local_block((size_t[]){object->dlpi_tls_modid, 0});
    globals_add((global_region){block, segment->p_memsz, segment->p_filesz}, current_job.ranks);
}

typedef struct {
    const void *address;
    struct dl_phdr_info object;
} object_search;

static int check_object(struct dl_phdr_info *object, size_t size, void *search)
{
    (void)size;
    ((object_search *)search)->object = *object;
    return segment_holding(object, ((object_search *)search)->address) != NULL;
}

static struct dl_phdr_info object_holding(const void *address)
{
    object_search search = {address};
    dl_iterate_phdr(check_object, &search);
    return search.object;
}

/* With one thread, all that GCC's OpenMP knows of a rank hangs from its thread-local block. */
static void make_openmp_private(void)
{
    if (dlsym(modules.program, "__kmpc_fork_call"))
        halt(MARTLET_BAD_INPUT,
             "the program uses LLVM's OpenMP, which ranks cannot share; build it with GCC, or without OpenMP");
    void *parallel = dlsym(modules.program, "GOMP_parallel");
    if (!parallel)
        return;
    struct dl_phdr_info runtime = object_holding(parallel);
    add_thread_locals(&runtime);
    modules.limit_active_levels = (void (*)(int))dlsym(modules.program, "omp_set_max_active_levels");
    modules.limit_threads = (void (*)(int))dlsym(modules.program, "omp_set_num_threads");
}

void modules_make_private(void)
{
    check_modules();
    for (int i = 0; i < modules.count; i++) {
        struct dl_phdr_info object = object_holding(modules.all[i]);
        add_writable_segments(&object);
        add_thread_locals(&object);
    }
    if (modules.count == 0)
        return;
    char *(*thread_exceptions)(void) = (char *(*)(void))dlsym(modules.program, "__cxa_get_globals");
    if (thread_exceptions)
        globals_add((global_region){thread_exceptions(), sizeof(exception_state)}, current_job.ranks);
    make_openmp_private();
}

void modules_construct(int argc, char **argv)
{
    if (modules.limit_active_levels && modules.limit_threads) {
        modules.limit_active_levels(0);
        modules.limit_threads(1);
    }
    for (int i = 0; i < modules.count; i++)
        for (module_constructor *const *call = modules.all[i]->constructors; call < modules.all[i]->constructors_end;
             call++)
            (*call)(argc, argv, environ);
}

void modules_destruct(void)
{
    for (int i = modules.count - 1; i >= 0; i--)
        for (module_destructor *const *call = modules.all[i]->destructors_end; call > modules.all[i]->destructors;)
            (*--call)();
}
