/* getopt's variables become globals of the program, and so each rank's own. The C library borrows them for a call. */
#include "sim/linked/hooks.h"

#include <getopt.h>

STAND_IN char *optarg;
STAND_IN int optind = 1, opterr = 1, optopt = '?';

/* The short forms ignore the last two arguments. */
typedef int option_reader(int argc, char *const *argv, const char *letters, const struct option *names, int *index);

/*
 * The C library also remembers its place within a word, and the operands that it has skipped. If another rank has been
 * there since, it is cleared and brought back to this rank's place. Between calls, its optarg shows who was there last.
 */
static int read_option(const char *reader, int argc, char *const *argv, const char *letters, const struct option *names,
                       int *index)
{
    static int options_read;
    static int index_reached;
    option_reader *read = (option_reader *)dlsym(RTLD_NEXT, reader);
    int *its_index = dlsym(RTLD_NEXT, "optind");
    int *its_errors = dlsym(RTLD_NEXT, "opterr");
    char **its_argument = dlsym(RTLD_NEXT, "optarg");
    if (optind < index_reached)
        options_read = 0;
    if (*its_argument != (char *)argv || options_read == 0) {
        *its_index = *its_errors = 0;
        read(1, argv, letters, names, index);
        for (int i = 0; i < options_read; i++)
            read(argc, argv, letters, names, index);
    }
    *its_index = optind;
    *its_errors = opterr;
    int option = read(argc, argv, letters, names, index);
    options_read = option == -1 ? 0 : options_read + 1;
    optind = index_reached = *its_index;
    optopt = *(int *)dlsym(RTLD_NEXT, "optopt");
    optarg = *its_argument;
    *its_argument = (char *)argv;
    return option;
}

int posix_getopt(int argc, char *const *argv, const char *letters) __asm__("__posix_getopt");

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's
STAND_IN int getopt(int argc, char *const *argv, const char *letters)
{
    return read_option("getopt", argc, argv, letters, NULL, NULL);
}

STAND_IN int posix_getopt(int argc, char *const *argv, const char *letters)
{
    return read_option("__posix_getopt", argc, argv, letters, NULL, NULL);
}

STAND_IN int getopt_long(int argc, char *const *argv, const char *letters, const struct option *names, int *index)
{
    return read_option("getopt_long", argc, argv, letters, names, index);
}

STAND_IN int getopt_long_only(int argc, char *const *argv, const char *letters, const struct option *names, int *index)
{
    return read_option("getopt_long_only", argc, argv, letters, names, index);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
