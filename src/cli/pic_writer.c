#include "cli/pic_writer.h"

#include "base/ending_signals.h"
#include "base/folder.h"
#include "cli/stopping.h"
#include "node/message.h"
#include "pic/output/checkpoint.h"
#include "pic/output/histogram.h"
#include "pic/output/history.h"
#include "pic/output/openpmd.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static volatile sig_atomic_t checkpoint_is_wanted;

static void want_checkpoint(int number)
{
    checkpoint_is_wanted = number;
}

/* Unless told, decks/landau.lua writes to ./landau.out. */
martlet_status pic_writer_create(const invocation *call, const char *out, pic_simulation *simulation,
                                 pic_writer *writer)
{
    *writer = (pic_writer){call, simulation, .restarted_at = -1, .lock = -1};
    const char *name = basename(call->operand);
    const char *extension = strrchr(name, '.');
    int stem = (int)(extension && extension > name ? (size_t)(extension - name) : strlen(name));
    int length = out ? snprintf(writer->folder, sizeof writer->folder, "%s", out)
                     : snprintf(writer->folder, sizeof writer->folder, "%.*s.out", stem, name);
    if (length == 0 || length >= RUN_FOLDER_BYTES)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "the output folder's name must have 1 to %d bytes",
                            RUN_FOLDER_BYTES - 1);
    return MARTLET_OK;
}

static void tell_of_damage(const void *call, const char *message)
{
    if (((const invocation *)call)->is_root) /* even with --quiet */
        fprintf(stderr, "Warning: %s; trying the one before it.\n", message);
}

static martlet_status restore(void *context)
{
    pic_writer *writer = context;
    const invocation *call = writer->call;
    MARTLET_TRY(
        message_agree(call->world, call->is_root ? run_folder_lock(writer->folder, &writer->lock) : MARTLET_OK));
    MARTLET_TRY(checkpoint_restore(writer->simulation, writer->folder, tell_of_damage, call));
    writer->restarted_at = writer->simulation->step;
    return MARTLET_OK;
}

static void tell_of_move(const pic_writer *writer, const char *moved)
{
    if (*moved)
        command_note(writer->call, "An earlier run's output is now %s.", moved);
}

static martlet_status claim_folder(pic_writer *writer)
{
    static const char *const parts[] = {"checkpoints", "openpmd", "figures"};
    MARTLET_TRY(folder_create(writer->folder));
    MARTLET_TRY(run_folder_lock(writer->folder, &writer->lock));
    for (int i = 0; i < COUNT_OF(parts); i++) {
        char moved[PATH_MAX];
        MARTLET_TRY(run_folder_set_aside(writer->folder, parts[i], moved));
        tell_of_move(writer, moved);
    }
    return MARTLET_OK;
}

/* A step's row is written after its checkpoint, and the rest of its output before. */
static martlet_status open_tables(pic_writer *writer)
{
    const pic_deck *deck = writer->simulation->plan->deck;
    if (writer->restarted_at < 0)
        MARTLET_TRY(claim_folder(writer));
    MARTLET_TRY(history_open(deck, writer->folder, writer->simulation->step, &writer->history));
    tell_of_move(writer, writer->history.earlier);
    for (int i = 0; i < deck->histogram_count; i++) {
        MARTLET_TRY(
            histogram_open(&deck->histograms[i], writer->folder, writer->restarted_at + 1, &writer->histograms[i]));
        tell_of_move(writer, writer->histograms[i].earlier);
    }
    return MARTLET_OK;
}

martlet_status pic_writer_start(pic_writer *writer, bool restarts)
{
    bool has_checkpoints = writer->simulation->plan->deck->checkpoint.line;
    if (has_checkpoints)
        sigaction(SIGUSR1, &(struct sigaction){.sa_handler = want_checkpoint, .sa_flags = SA_RESTART}, NULL);
    MARTLET_TRY(restarts ? simulation_drive(writer->simulation, restore, writer) : simulation_load(writer->simulation));
    if (has_checkpoints)
        stopping_defer();
    writer->last_checkpoint = MPI_Wtime();
    return message_agree(writer->call->world, writer->call->is_root ? open_tables(writer) : MARTLET_OK);
}

static martlet_status write_row(void *context, const pic_row *row)
{
    pic_writer *writer = context;
    return writer->call->is_root ? history_write(writer->simulation->plan->deck, row, &writer->history) : MARTLET_OK;
}

static martlet_status write_histogram(pic_writer *writer, int index)
{
    const deck_histogram *histogram = &writer->simulation->plan->deck->histograms[index];
    double *bins = NULL;
    martlet_status status = histogram_count(writer->simulation, histogram, &bins);
    if (status == MARTLET_OK && writer->call->is_root)
        status = histogram_write(writer->simulation, histogram, bins, &writer->histograms[index]);
    free(bins);
    return message_agree(writer->call->world, status);
}

/* A run is not given up for the sake of a picture. */
static void draw_figures(const pic_writer *writer)
{
    if (pic_draw_step(writer->simulation, writer->folder) != MARTLET_OK ||
        (writer->call->is_root && writer->simulation->step > 0 &&
         pic_draw_history(writer->simulation->plan->deck, writer->folder) != MARTLET_OK))
        command_note(writer->call, "Warning: %s.", martlet_message());
}

static martlet_status write_due_output(pic_writer *writer)
{
    pic_simulation *simulation = writer->simulation;
    const pic_deck *deck = simulation->plan->deck;
    bool has_openpmd = deck->openpmd.line && deck_is_due(deck, deck->openpmd.every, simulation->step);
    bool has_figures = deck->figures.line && deck_is_due(deck, deck->figures.every, simulation->step);
    bool has_any = has_openpmd || has_figures;
    for (int i = 0; i < deck->histogram_count; i++)
        has_any |= deck_is_due(deck, deck->histograms[i].every, simulation->step);
    if (!has_any)
        return MARTLET_OK;
    MARTLET_TRY(simulation_settle(simulation));
    if (has_figures)
        draw_figures(writer);
    if (simulation->step == writer->restarted_at)
        return MARTLET_OK;
    for (int i = 0; i < deck->histogram_count; i++)
        if (deck_is_due(deck, deck->histograms[i].every, simulation->step))
            MARTLET_TRY(write_histogram(writer, i));
    return has_openpmd ? openpmd_write(simulation, writer->folder) : MARTLET_OK;
}

typedef struct {
    int checkpoint, stopping_signal;
} outside_request;

/* A signal to any rank counts, and so does the clock of any. */
static outside_request agree_on_request(const pic_writer *writer)
{
    double interval = writer->simulation->plan->deck->checkpoint.interval;
    bool is_time = interval > 0 && MPI_Wtime() - writer->last_checkpoint >= interval;
    int stopping_signal = stopping_request();
    outside_request request = {checkpoint_is_wanted || is_time || stopping_signal, stopping_signal};
    MPI_Allreduce(MPI_IN_PLACE, &request, 2, MPI_INT, MPI_MAX, writer->call->world);
    if (request.checkpoint)
        checkpoint_is_wanted = 0;
    return request;
}

static martlet_status write_due_checkpoint(pic_writer *writer)
{
    pic_simulation *simulation = writer->simulation;
    const pic_deck *deck = simulation->plan->deck;
    outside_request request = agree_on_request(writer);
    bool is_due = simulation->step > 0 && deck_is_due(deck, deck->checkpoint.every, simulation->step);
    if ((is_due || request.checkpoint) && simulation->step != writer->restarted_at) {
        MARTLET_TRY(checkpoint_write(simulation, writer->folder));
        writer->last_checkpoint = MPI_Wtime();
    }
    if (request.stopping_signal && simulation->step < deck->time.steps)
        return MARTLET_FAIL(MARTLET_FAILED,
                            "stopped by %s at step %" PRId64 ", with a checkpoint; --restart goes on from there",
                            ending_signal_name(request.stopping_signal), simulation->step);
    return MARTLET_OK;
}

static martlet_status visit(void *context, pic_simulation *simulation)
{
    MARTLET_TRY(write_due_output(context));
    return simulation->plan->deck->checkpoint.line ? write_due_checkpoint(context) : MARTLET_OK;
}

pic_output pic_writer_output(pic_writer *writer)
{
    return (pic_output){write_row, visit, writer};
}

martlet_status pic_writer_close(pic_writer *writer, martlet_status so_far)
{
    martlet_status status =
        output_files_close(writer->histograms, DECK_MOST_OF_A_KIND, output_file_close(&writer->history, so_far));
    if (writer->call && writer->lock >= 0)
        close(writer->lock);
    return status;
}
