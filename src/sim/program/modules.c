#include "sim/program/modules.h"

#include "sim/engine/halt.h"
#include "sim/engine/rank.h"
#include "sim/job.h"
#include "sim/program/objects.h"
#include "sim/program/runtimes.h"

#include <errno.h>
#include <limits.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_MODULES = 256, LARGEST_REUSED = 32 << 20, MOST_KEPT = 1 << 30 };

static struct {
    void *program; /* NULL, which is RTLD_DEFAULT, if it was started by itself */
    int count;
    const sim_module *all[MOST_MODULES]; /* each after those that it needs */
    loaded_object objects[MOST_MODULES];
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

/* Each message owns a copy of its data. Faulting that in afresh would take twice as long as all else. */
static void keep_freed_memory(void)
{
    mallopt(M_MMAP_THRESHOLD, LARGEST_REUSED);
    mallopt(M_TRIM_THRESHOLD, MOST_KEPT);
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
    if (!current_job.no_data)
        keep_freed_memory();
    return *modules.all[modules.count - 1]->entry;
}

static bool is_in_module(const void *address)
{
    for (int i = 0; i < modules.count; i++)
        if (object_holds(&modules.objects[i], address))
            return true;
    return false;
}

/* A library may leave a function undefined when it is linked, and the simulator's own MPI must not supply it. */
static void *find_in_modules(const char *symbol)
{
    void *address = dlsym(modules.program, symbol);
    if (!address && (strncmp(symbol, "MPI_", 4) == 0 || strncmp(symbol, "PMPI_", 5) == 0))
        halt(MARTLET_BAD_INPUT, "a library of the program calls %s, which is not simulated", symbol);
    return is_in_module(address) ? address : NULL;
}

static void *find_elsewhere(const char *symbol)
{
    void *address = dlsym(modules.program, symbol);
    return is_in_module(address) ? NULL : address;
}

/* The loader prefers the simulator's libraries to the program's, so a name that both define is put right here. */
void modules_make_private(void)
{
    check_modules();
    if (modules.count == 0)
        return;
    if (find_elsewhere("PMPI_Init"))
        halt(MARTLET_BAD_INPUT, "the program is linked to a real MPI, %s; build all that uses MPI with martlet cc",
             object_holding(find_elsewhere("PMPI_Init")).dlpi_name);
    for (int i = 0; i < modules.count; i++)
        modules.objects[i] = object_holding(modules.all[i]);
    for (const loaded_object *object = modules.objects; object < modules.objects + modules.count; object++) {
        if (modules.count > 1)
            object_rebind(object, find_in_modules);
        object_privatise_globals(object);
        object_privatise_thread_locals(object);
    }
    runtimes_make_private(find_elsewhere);
}

void modules_construct(int argc, char **argv)
{
    runtimes_start();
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
