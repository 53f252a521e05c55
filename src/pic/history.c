#include "pic/history.h"

#include "base/folder.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static martlet_status cannot_write(martlet_status status, const char *path)
{
    return MARTLET_FAIL(status, "%.800s: cannot write there: %s", path, strerror(errno));
}

static martlet_status set_earlier_aside(pic_history *history, const char *folder)
{
    struct stat existing;
    if (stat(history->path, &existing) != 0 || !S_ISREG(existing.st_mode))
        return MARTLET_OK;
    int number = 0;
    do
        snprintf(history->earlier, PATH_MAX, "%s/history.%d.csv", folder, ++number);
    while (access(history->earlier, F_OK) == 0);
    return rename(history->path, history->earlier) == 0 ? MARTLET_OK
                                                        : cannot_write(MARTLET_BAD_INPUT, history->earlier);
}

static void write_header(const pic_history *history)
{
    const pic_deck *deck = history->deck;
    fputs("step,time", history->file);
    for (int i = 0; i < FIELD_COMPONENTS; i++)
        fprintf(history->file, ",energy_%s", field_names[i]);
    for (int i = 0; i < deck->species_count; i++)
        fprintf(history->file, ",kinetic_%s", deck->species[i].name);
    fputs(",energy_total,gauss_error", history->file);
    for (int i = 0; i < 2 * deck->history.mode_count; i++) {
        const deck_mode *mode = &deck->history.modes[i / 2];
        fprintf(history->file, ",%s_%" PRId64 "_%" PRId64 "_%" PRId64 "_%s", field_names[mode->component],
                mode->waves[0], mode->waves[1], mode->waves[2], i % 2 ? "im" : "re");
    }
    fputc('\n', history->file);
}

martlet_status history_open(const pic_deck *deck, const char *folder, pic_history *history)
{
    enum { LONGEST_FOLDER = PATH_MAX - 32 };
    *history = (pic_history){.deck = deck};
    if (*folder == '\0' || strlen(folder) > LONGEST_FOLDER)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "the output folder's name must have 1 to %d bytes", LONGEST_FOLDER);
    snprintf(history->path, PATH_MAX, "%s/history.csv", folder);
    MARTLET_TRY(folder_create(folder));
    MARTLET_TRY(set_earlier_aside(history, folder));
    history->file = fopen(history->path, "w");
    if (!history->file)
        return cannot_write(MARTLET_BAD_INPUT, history->path);
    write_header(history);
    return MARTLET_OK;
}

static void write_numbers(FILE *file, const double *values, int count)
{
    for (int i = 0; i < count; i++)
        fprintf(file, ",%.10g", values[i]);
}

/* Each row is flushed, so that a run can be watched, and one that is killed leaves whole rows. */
martlet_status history_write(pic_history *history, const pic_row *row)
{
    fprintf(history->file, "%" PRId64, row->step);
    write_numbers(history->file, &row->time, 1);
    write_numbers(history->file, row->field_energy, FIELD_COMPONENTS);
    write_numbers(history->file, row->kinetic, history->deck->species_count);
    write_numbers(history->file, (double[]){row->total_energy, row->gauss_error}, 2);
    write_numbers(history->file, row->modes, 2 * history->deck->history.mode_count);
    fputc('\n', history->file);
    return fflush(history->file) == 0 && !ferror(history->file) ? MARTLET_OK
                                                                : cannot_write(MARTLET_FAILED, history->path);
}

martlet_status history_close(pic_history *history)
{
    return !history->file || fclose(history->file) == 0 ? MARTLET_OK : cannot_write(MARTLET_FAILED, history->path);
}
