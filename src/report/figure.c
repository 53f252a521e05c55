#include "report/figure.h"

#include "base/arith.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    const char *extension, *terminal;
    double scale; /* of the size */
    const char *size_unit;
    const char *settings; /* that make the terminals look alike */
} figure_format;

static const figure_format formats[] = {
    {".svg", "svg font 'DejaVu Sans,12' background 'white'", 1, "",
     "marker = 0.75\nset xlabel offset 0, 0.4\nset ylabel offset 1.2, 0"},
    {".png", "pngcairo font 'DejaVu Sans,9' fontscale 2 linewidth 2 pointscale 1.8", 2, "", "marker = 1"},
    {".pdf", "pdfcairo font 'DejaVu Sans,9' fontscale 0.75 linewidth 1.3 pointscale 0.7", 1.0 / 96, "in", "marker = 1"},
};

static const figure_format *format_of(const char *path)
{
    const char *extension = strrchr(path, '.');
    for (int i = 0; i < COUNT_OF(formats) && extension; i++)
        if (strcasecmp(extension, formats[i].extension) == 0)
            return &formats[i];
    return NULL;
}

martlet_status figure_check_path(const char *path)
{
    if (!format_of(path) || strpbrk(basename(path), "\r\n") || strlen(basename(path)) > NAME_MAX - 4)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "\"%.60s\" is not a file name that ends in .svg, .png or .pdf", path);
    return MARTLET_OK;
}

/* Between single quotes gnuplot expands nothing, and a quote is doubled. */
static void write_quoted(FILE *script, const char *text)
{
    for (; *text; text++) {
        fputc(*text, script);
        if (*text == '\'')
            fputc('\'', script);
    }
}

void figure_quote(const gnuplot_figure *figure, const char *text)
{
    fputc('\'', figure->script);
    for (; *text; text++) {
        write_quoted(figure->script, (char[]){*text, '\0'});
        /* gnuplot takes &# and \U+ for codes of characters, unless an invisible word joiner parts them. */
        if (strncmp(text, "&#", 2) == 0 || strncmp(text, "\\U", 2) == 0)
            fputs("\u2060", figure->script);
    }
    fputc('\'', figure->script);
}

static martlet_status open_files(gnuplot_figure *figure)
{
    static const char *const endings[FIGURE_FILES] = {".gp", ".dat", ""};
    for (int i = 0; i < FIGURE_FILES; i++) {
        char name[PATH_MAX + 8];
        snprintf(name, sizeof name, "%s%s", figure->path, endings[i]);
        martlet_status status = output_file_open_over(name, &figure->files[i]);
        if (status != MARTLET_OK)
            return output_files_close(figure->files, i, status);
    }
    figure->script = figure->files[FIGURE_SCRIPT].file;
    figure->data = figure->files[FIGURE_DATA].file;
    return MARTLET_OK;
}

martlet_status figure_begin(const char *path, int width, int height, gnuplot_figure *figure)
{
    MARTLET_TRY(figure_check_path(path));
    *figure = (gnuplot_figure){path};
    MARTLET_TRY(open_files(figure));
    const figure_format *format = format_of(path);
    fprintf(figure->script, "# Run gnuplot on this script, in its folder, to draw the figure again.\n");
    fprintf(figure->script, "set encoding utf8\nset terminal %s noenhanced size %g%s,%g%s\n", format->terminal,
            width * format->scale, format->size_unit, height * format->scale, format->size_unit);
    fprintf(figure->script, "%s\n", format->settings);
    fputs("figure = './", figure->script); /* so that no name is taken for a pipe */
    write_quoted(figure->script, basename(path));
    fputs("'\nif (!exists('data')) { data = figure . '.dat'; set output figure }\n", figure->script);
    return MARTLET_OK;
}

void figure_add_block(gnuplot_figure *figure, const char *columns)
{
    fprintf(figure->data, "%s# %s\n", figure->blocks > 0 ? "\n\n" : "", columns);
    fprintf(figure->script, "%s data index %d", figure->is_in_plot ? ", \\\n    " : "plot", figure->blocks);
    figure->blocks++;
    figure->is_in_plot = true;
}

void figure_end_plot(gnuplot_figure *figure)
{
    fputc('\n', figure->script);
    figure->is_in_plot = false;
}

/* Scripts are in UTF-8, and gnuplot warns if the locale is not, as in many batch jobs. Free the list alone. */
static char **environment_in_utf8(void)
{
    size_t count = 0;
    while (environ[count])
        count++;
    char **list = calloc(count + 2, sizeof *list);
    if (!list)
        return NULL;
    list[0] = "LC_ALL=C.UTF-8"; /* the first of a name counts */
    memcpy(list + 1, environ, count * sizeof *list);
    return list;
}

/* It reads the drafts, and draws to a pipe, since it would not notice a full disk. Gives an errno. */
static int start_gnuplot(const gnuplot_figure *figure, int drawing, pid_t *child)
{
    char folder[PATH_MAX];
    char script[32];
    char data[32];
    snprintf(folder, sizeof folder, "%.*s.", (int)(basename(figure->path) - figure->path), figure->path);
    snprintf(script, sizeof script, "/dev/fd/%d", fileno(figure->script));
    snprintf(data, sizeof data, "data = '/dev/fd/%d'", fileno(figure->data));
    char **environment = environment_in_utf8();
    if (!environment)
        return ENOMEM;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, folder);
    posix_spawn_file_actions_adddup2(&actions, fileno(figure->script), fileno(figure->script));
    posix_spawn_file_actions_adddup2(&actions, fileno(figure->data), fileno(figure->data));
    posix_spawn_file_actions_adddup2(&actions, drawing, STDOUT_FILENO);
    int error = posix_spawnp(child, "gnuplot", &actions, NULL,
                             (char *[]){"gnuplot", "--default-settings", "-e", data, script, NULL}, environment);
    free(environment);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static martlet_status run_gnuplot(const gnuplot_figure *figure)
{
    int ends[2] = {-1, -1};
    pid_t child = 0;
    int error = pipe2(ends, O_CLOEXEC) == 0 ? start_gnuplot(figure, ends[1], &child) : errno;
    close(ends[1]);
    char piece[BUFSIZ];
    for (ssize_t bytes = 0; (bytes = read(ends[0], piece, sizeof piece)) > 0;)
        fwrite(piece, 1, bytes, figure->files[FIGURE_IMAGE].file);
    close(ends[0]);
    if (error != 0)
        return MARTLET_FAIL(MARTLET_FAILED, "cannot run gnuplot: %s; install it, and run it on %s.gp", strerror(error),
                            figure->path);
    int status = 0;
    if (waitpid(child, &status, 0) != child || status != 0)
        return MARTLET_FAIL(MARTLET_FAILED, "gnuplot failed on %s.gp", figure->path);
    return MARTLET_OK;
}

martlet_status figure_finish(gnuplot_figure *figure)
{
    martlet_status status = output_file_flush(&figure->files[FIGURE_SCRIPT]);
    if (status == MARTLET_OK)
        status = output_file_flush(&figure->files[FIGURE_DATA]);
    martlet_status drawn = status == MARTLET_OK ? run_gnuplot(figure) : status;
    if (drawn != MARTLET_OK)
        output_file_close(&figure->files[FIGURE_IMAGE], drawn);
    MARTLET_TRY(output_files_close(figure->files, FIGURE_FILES, status));
    return drawn;
}
