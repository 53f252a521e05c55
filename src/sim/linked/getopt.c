/* getopt's variables become globals of the program, and so each rank's own. They are lent to the C library's for a
 * call. */
#include "sim/linked/hooks.h"

#include <dlfcn.h>
#include <getopt.h>
#include <stdbool.h>

STAND_IN char *optarg;
STAND_IN int optind = 1, opterr = 1, optopt = '?';

/* The short forms ignore the last two arguments. */
typedef int option_reader(int argc, char *const *argv, const char *letters, const struct option *names, int *index);

static int read_option(const char *reader, int argc, char *const *argv, const char *letters, const struct option *names,
                       int *index)
{
    static bool has_begun;
    option_reader *read = (option_reader *)dlsym(RTLD_NEXT, reader);
    int *its_index = dlsym(RTLD_NEXT, "optind");
    if (!has_begun) { /* 0 clears what another rank left behind */
        *its_index = 0;
        read(1, argv, letters, names, index);
        has_begun = true;
    }
    *its_index = optind;
    *(int *)dlsym(RTLD_NEXT, "opterr") = opterr;
    int option = read(argc, argv, letters, names, index);
    optind = *its_index;
    optopt = *(int *)dlsym(RTLD_NEXT, "optopt");
    optarg = *(char **)dlsym(RTLD_NEXT, "optarg");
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
