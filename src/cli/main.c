/*
 * martlet: becomes the program of the command that is named. Each has its own, so that it loads only the libraries that
 * it uses: all of them together take longer to load than a small simulation takes to run.
 */
#include "cli/catalogue.h"
#include "cli/compiler.h"
#include "cli/installation.h"
#include "martlet/status.h"
#include "martlet/version.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void print_usage(FILE *out)
{
    fprintf(out, "Usage: martlet COMMAND [OPTIONS]\nMeasure a cluster, and predict a bigger one.\n\nCommands:\n");
    for (const catalogue_entry *entry = catalogue; entry->name; entry++)
        fprintf(out, "  %-11s%s\n", entry->name, entry->summary);
    fprintf(out, "  %-11s%s\n", "cc, c++", "Compile an MPI program for the simulator");
    fprintf(out, "\nOptions:\n"
                 "  --docs     print the folder that holds docs/ and examples/\n"
                 "  --version  print the version\n"
                 "  --help     show this text\n");
    fprintf(out, "\nEach command takes --help. For example: martlet linpack --help\n");
}

static int print_manual_folder(void)
{
    char folder[PATH_MAX];
    if (!installation_find(INSTALLED_MANUAL, folder))
        return MARTLET_FAILED;
    puts(folder);
    return MARTLET_OK;
}

/* `words` begin with the command's name. */
static int become(char **words)
{
    char folder[PATH_MAX];
    char program[2 * PATH_MAX];
    if (!installation_find(INSTALLED_PRIVATE, folder))
        return MARTLET_FAILED;
    snprintf(program, sizeof program, "%s/martlet-%s", folder, words[0]);
    words[0] = program;
    execv(program, words);
    fprintf(stderr, "martlet: cannot run %s: %s\n", program, strerror(errno));
    return MARTLET_FAILED;
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    if (strcmp(name, "help") == 0 && argc > 2 && catalogue_find(argv[2]))
        return become((char *[]){argv[2], "--help", NULL});
    if (catalogue_find(name))
        return become(argv + 1);
    if (strcmp(name, "cc") == 0 || strcmp(name, "c++") == 0)
        return compiler_main(strcmp(name, "c++") == 0, argc - 1, (const char **)argv + 1);
    if (strcmp(name, "--docs") == 0)
        return print_manual_folder();
    if (strcmp(name, "--version") == 0) {
        puts("martlet " MARTLET_VERSION);
        return MARTLET_OK;
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_usage(stdout);
        return MARTLET_OK;
    }
    if (argc > 1)
        fprintf(stderr, "martlet: there is no command \"%s\"\n\n", name);
    print_usage(stderr);
    return MARTLET_BAD_INPUT;
}
