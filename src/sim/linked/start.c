/* Makes a program, which is a shared object, one that can also be started by itself, as configure scripts expect. */
#include "sim/linked/hooks.h"

#include <stdio.h>

static const char interpreter[] __attribute__((section(".interp"), used)) = MARTLET_INTERPRETER;

program_main real_main __asm__("__real_main");
int wrapped_main(int argc, char **argv) __asm__("__wrap_main");

program_main *const martlet_program_main = real_main;

int wrapped_main(int argc, char **argv)
{
    (void)argc;
    const char *message = "";
    int status = martlet_sim_run_alone(real_main, argv, &message);
    if (*message)
        fprintf(stderr, "%s: %s\n", argv[0], message);
    return status;
}
