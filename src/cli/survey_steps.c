#include "cli/survey_steps.h"

#include "base/folder.h"
#include "base/record.h"
#include "node/message.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

enum { LINE_BYTES = 2048, MOST_WORDS = 128 };

static martlet_status enter_folder(survey_steps *steps, const char *folder)
{
    MARTLET_TRY(folder_create(folder));
    steps->earlier_folder = open(".", O_PATH | O_CLOEXEC) + 1;
    if (steps->earlier_folder == 0 || chdir(folder) != 0)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "%.800s: cannot work there: %s", folder, strerror(errno));
    return steps->call->is_root ? output_file_open_as(".", "survey", "log", &steps->log) : MARTLET_OK;
}

martlet_status steps_open(survey_steps *steps, const char *folder)
{
    sched_getaffinity(0, sizeof steps->cpus, steps->cpus);
    return message_agree(steps->call->world, enter_folder(steps, folder));
}

martlet_status steps_close(survey_steps *steps, martlet_status so_far)
{
    json_decref(steps->last);
    so_far = output_file_close(&steps->log, so_far);
    if (steps->earlier_folder == 0)
        return so_far;
    bool is_back = fchdir(steps->earlier_folder - 1) == 0;
    close(steps->earlier_folder - 1);
    return is_back || so_far != MARTLET_OK ? so_far : MARTLET_FAIL(MARTLET_FAILED, "cannot leave the survey's folder");
}

static martlet_status announce_step(survey_steps *steps, const char *line)
{
    fprintf(steps->log.file, "\n$ martlet %s\n", line);
    MARTLET_TRY(output_file_commit(&steps->log));
    return command_flush(stdout);
}

/* A step that fails keeps its output, unless it was the log that failed. */
static martlet_status run_into_log(survey_steps *steps, const command *which, char *line)
{
    int screen = -1;
    MARTLET_TRY(message_agree(steps->call->world, steps->log.file ? announce_step(steps, line) : MARTLET_OK));
    if (steps->log.file) {
        screen = dup(STDOUT_FILENO);
        dup2(fileno(steps->log.file), STDOUT_FILENO);
    }
    const char *words[MOST_WORDS + 1] = {0};
    int count = 0;
    for (char *rest = NULL; count < MOST_WORDS && (words[count] = strtok_r(count ? NULL : line, " ", &rest));)
        count++;
    martlet_status status = command_run_within(steps->call, which, count, words);
    if (screen >= 0) {
        if (stream_flush(stdout))
            output_file_commit(&steps->log);
        dup2(screen, STDOUT_FILENO);
        close(screen);
    }
    return status;
}

martlet_status steps_run(survey_steps *steps, const command *which, const char *name, const char *format, ...)
{
    char line[LINE_BYTES];
    int used = snprintf(line, sizeof line, "%s ", which->name);
    char *path = name ? steps->records[steps->record_count++] : NULL;
    if (path) {
        snprintf(path, sizeof *steps->records, "%s.json", name);
        used += snprintf(line + used, sizeof line - used, "--json %s ", path);
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + used, sizeof line - used, format, arguments);
    va_end(arguments);
    MPI_Comm world = steps->call->world;
    martlet_status status = run_into_log(steps, which, line);
    sched_setaffinity(0, sizeof steps->cpus, steps->cpus);
    message_rest(world);
    MARTLET_TRY(status_at(which->name, message_agree(world, status)));
    json_decref(steps->last);
    steps->last = NULL;
    return message_agree(world, path && steps->call->is_root ? record_read(path, &steps->last) : MARTLET_OK);
}

json_t *steps_result(const survey_steps *steps)
{
    json_t *results = json_object_get(steps->last, "results");
    return json_array_get(results, json_array_size(results) - 1);
}
