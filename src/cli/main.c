/* martlet: hands the arguments to a subcommand. */
#include "base/arith.h"
#include "cli/command.h"
#include "cli/compiler.h"
#include "martlet/version.h"

#include <stdio.h>
#include <string.h>

static const command *const commands[] = {&linpack_command, &pic_command,    &sim_command,      &calibrate_command,
                                          &predict_command, &report_command, &survey_command,   &energy_command,
                                          &sweep_command,   &zplot_command,  &green500_command, &devices_command};

static void print_usage(FILE *out)
{
    fprintf(out, "Usage: martlet COMMAND [OPTIONS]\n\nCommands:\n");
    for (int i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
    fprintf(out, "  %-10s%s\n", "cc, c++", "Compile an MPI program for the simulator");
    fprintf(out, "\nEach takes --help. For example: martlet linpack --help\n");
}

int main(int argc, const char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    for (int i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i]->name) == 0) {
            char program[64];
            snprintf(program, sizeof program, "martlet %s", name);
            return command_main(commands[i], program, argc - 1, argv + 1);
        }
    }
    if (strcmp(name, "cc") == 0 || strcmp(name, "c++") == 0)
        return compiler_main(strcmp(name, "c++") == 0, argc - 1, argv + 1);
    if (strcmp(name, "--version") == 0) {
        puts("martlet " MARTLET_VERSION);
        return MARTLET_OK;
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0) {
        print_usage(stdout);
        return MARTLET_OK;
    }
    if (argc > 1)
        fprintf(stderr, "martlet: there is no command \"%s\"\n\n", name);
    print_usage(stderr);
    return MARTLET_BAD_INPUT;
}
