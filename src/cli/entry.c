/* The program of one command, such as martlet-sim. The build defines COMMAND. */
#include "cli/command.h"

#include <stdio.h>

int main(int argc, const char **argv)
{
    char program[64];
    snprintf(program, sizeof program, "martlet %s", COMMAND.name);
    return command_main(&COMMAND, program, argc, argv);
}
