/* Announces a program or a library as it is loaded, and makes its exits the rank's. */
#include "sim/linked/hooks.h"

#include <stdlib.h>
#include <unistd.h>

extern module_constructor *const martlet_constructors[], *const martlet_constructors_end[];
extern module_destructor *const martlet_destructors[], *const martlet_destructors_end[];
extern program_main *const martlet_program_main __attribute__((weak, visibility("hidden")));

void martlet_register_module(void);

void martlet_register_module(void)
{
    static const sim_module module = {SIM_MODULE_ABI,           &martlet_program_main, martlet_constructors,
                                      martlet_constructors_end, martlet_destructors,   martlet_destructors_end};
    martlet_sim_register(&module);
}

STAND_IN void exit(int status)
{
    martlet_sim_exit(status, true);
    ORIGINAL(exit)(status);
    abort();
}

STAND_IN void _exit(int status)
{
    martlet_sim_exit(status, false);
    ORIGINAL(_exit)(status);
    abort();
}

STAND_IN void _Exit(int status)
{
    _exit(status);
}

STAND_IN void quick_exit(int status)
{
    _exit(status);
}

/* Behind atexit, and the destructors of C++'s static and thread-local objects. */
int at_exit(void (*function)(void *), void *argument, void *module) __asm__("__cxa_atexit");
int at_thread_exit(void (*function)(void *), void *argument, void *module) __asm__("__cxa_thread_atexit");

STAND_IN int at_exit(void (*function)(void *), void *argument, void *module)
{
    (void)module;
    martlet_sim_at_exit(function, argument);
    return 0;
}

STAND_IN int at_thread_exit(void (*function)(void *), void *argument, void *module)
{
    return at_exit(function, argument, module);
}
