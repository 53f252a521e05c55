/*
 * A simulated program is a shared object that can also be started. Everything that makes it one goes to the linker
 * directly, so that the flags still work when a build system passes them to the plain compiler.
 */
#include "cli/compiler.h"

#include "cli/installation.h"
#include "martlet/status.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_ADDED = 24, NOT_FOUND_STATUS = 127 };

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    const char **words;
    int count, paths;
    char kit[PATH_MAX];
    char with_path[MOST_ADDED][PATH_MAX + 64];
} command_line;

static bool is_one_of(const char *word, const char *const *words)
{
    while (*words && strcmp(word, *words) != 0)
        words++;
    return *words != NULL;
}

static bool has_one_of(const char *const *arguments, const char *const *words)
{
    while (*arguments && !is_one_of(*arguments, words))
        arguments++;
    return *arguments != NULL;
}

/* A %s stands for the folder that holds the simulator's headers and libraries. */
static void add(command_line *line, const char *const *formats)
{
    for (; *formats; formats++, line->paths++) {
        snprintf(line->with_path[line->paths], sizeof line->with_path[0], *formats, line->kit);
        line->words[line->count++] = line->with_path[line->paths];
    }
}

static void add_include_flags(command_line *line)
{
    add(line, WORDS("-I%s/include", "-DMARTLET_SIM"));
}

/* After the user's own, to override them. */
static void add_code_flags(command_line *line)
{
    add(line, WORDS("-fPIC", "-fno-semantic-interposition", "-fstack-clash-protection"));
}

/* FindMPI drops -fPIC, but splits this word in two after it has looked. To a compiler the whole word is harmless. */
static const char pic_for_cmake[] = "-fmacro-prefix-map=/nowhere=/\\;-fPIC";

static void add_link_flags(command_line *line, bool is_library)
{
    add(line, WORDS("-Wl,@%s/link.options", "-Wl,-T,%s/module.ld", "-Wl,-rpath,%s", "-L%s", "-lmartlet_linked",
                    "-lmartlet_sim"));
    if (!is_library)
        add(line, WORDS("-pie", "-Wl,-Bsymbolic,--no-undefined"));
}

static const char *const show_flags[] = {"-show",      "-showme",       "--showme",   "-compile-info",
                                         "-link-info", "-compile_info", "-link_info", NULL};

static const char *const dropped_flags[] = {"-static", "-static-pie", "-no-pie", "-lmpi", "-lmpich", NULL};

/* With nothing to work on, as in cc -v, a library of ours would make it try to link. */
static bool links(const char *const *arguments)
{
    bool has_input = has_one_of(arguments, show_flags);
    for (const char *const *word = arguments; *word; word++)
        has_input |= **word != '-' || strcmp(*word, "-") == 0;
    return has_input && !has_one_of(arguments, WORDS("-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "-r",
                                                     "-compile-info", "-compile_info"));
}

static void add_whole_command(command_line *line, bool is_cxx, const char *const *arguments)
{
    const char *chosen = getenv(is_cxx ? "MARTLET_CXX" : "MARTLET_CC");
    const char *usual = is_cxx ? MARTLET_CXX_COMPILER : MARTLET_C_COMPILER;
    line->words[line->count++] = chosen && *chosen ? chosen : usual;
    add_include_flags(line);
    for (const char *const *word = arguments; *word; word++)
        if (!is_one_of(*word, show_flags) && !is_one_of(*word, dropped_flags))
            line->words[line->count++] = *word;
    add_code_flags(line);
    if (links(arguments))
        add_link_flags(line, has_one_of(arguments, WORDS("-shared")));
}

static int print_words(const command_line *line)
{
    for (int i = 0; i < line->count; i++)
        printf(strchr(line->words[i], ' ') ? "%s\"%s\"" : "%s%s", i > 0 ? " " : "", line->words[i]);
    putchar('\n');
    return MARTLET_OK;
}

static int print_help(bool is_cxx)
{
    const char *name = is_cxx ? "c++" : "cc";
    printf("Usage: martlet %s ARGUMENTS\nCompile and link an MPI program for martlet sim.\n\nOptions:\n"
           "  -show                   print the command, and do not run it\n"
           "  -showme:compile         print the flags that it adds to compile\n"
           "  -showme:link            print the flags that it adds to link\n\n"
           "All other arguments go to the compiler, which MARTLET_CC or MARTLET_CXX may name.\nBuild systems can use "
           "martlet-mpicc and martlet-mpicxx.\n\n"
           "Examples:\n  martlet %s -O2 app.%s -o app\n  make CC=martlet-mpicc CXX=martlet-mpicxx\n",
           name, name, is_cxx ? "cpp" : "c");
    return MARTLET_OK;
}

static int answer_or_compile(command_line *line, bool is_cxx, const char *const *arguments)
{
    if (!*arguments || has_one_of(arguments, WORDS("--help")))
        return print_help(is_cxx);
    if (has_one_of(arguments, WORDS("-showme:compile", "--showme:compile"))) {
        add_include_flags(line);
        add_code_flags(line);
        add(line, WORDS(pic_for_cmake));
        return print_words(line);
    }
    if (has_one_of(arguments, WORDS("-showme:link", "--showme:link"))) {
        add_link_flags(line, false);
        return print_words(line);
    }
    add_whole_command(line, is_cxx, arguments);
    if (has_one_of(arguments, show_flags))
        return print_words(line);
    execvp(line->words[0], (char *const *)line->words);
    fprintf(stderr, "martlet: cannot run %s: %s\n", line->words[0], strerror(errno));
    return NOT_FOUND_STATUS;
}

int compiler_main(bool is_cxx, int argc, const char **argv)
{
    static command_line line;
    if (!installation_find(INSTALLED_PRIVATE, line.kit))
        return MARTLET_FAILED;
    if (!(line.words = calloc((size_t)argc + MOST_ADDED + 1, sizeof *line.words))) {
        perror("martlet");
        return MARTLET_FAILED;
    }
    int status = answer_or_compile(&line, is_cxx, argv + 1);
    free(line.words);
    return status;
}
