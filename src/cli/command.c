#include "cli/command.h"

#include "base/memory.h"
#include "base/record.h"
#include "cli/options.h"
#include "node/launcher.h"
#include "node/message.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void command_note(const invocation *call, const char *format, ...)
{
    if (!call->is_root || call->quiet)
        return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

void command_abort(void)
{
    int has_mpi = 0;
    fprintf(stderr, "martlet: %s\n", martlet_message());
    MPI_Initialized(&has_mpi);
    if (has_mpi)
        MPI_Abort(MPI_COMM_WORLD, MARTLET_FAILED);
    exit(MARTLET_FAILED);
}

martlet_status command_save(const invocation *call, const json_t *record)
{
    return call->is_root && call->json_path ? record_write(record, call->json_path, true) : MARTLET_OK;
}

static martlet_status join_job(const command *which, invocation *call)
{
    if (which->before_mpi)
        which->before_mpi();
    martlet_status status = launcher_start_mpi();
    call->world = MPI_COMM_WORLD;
    call->is_root = comm_rank(call->world) == 0;
    return status;
}

static martlet_status run(const parsed_options *parsed, const char *program, void *settings)
{
    const invocation *call = &parsed->call;
    if (parsed->wants_help) {
        if (call->is_root)
            options_print_help(parsed, program);
        return MARTLET_OK;
    }
    bool saves = call->is_root && call->json_path;
    MARTLET_TRY(message_agree(call->world, saves ? record_check_writable(call->json_path) : MARTLET_OK));
    MARTLET_TRY(parsed->which->run(call, settings));
    if (fflush(stdout) != 0 || ferror(stdout))
        return MARTLET_FAIL(MARTLET_FAILED, "cannot write to standard output: %s", strerror(errno));
    return MARTLET_OK;
}

martlet_status command_run_within(const invocation *outer, const command *which, int argc, const char **argv)
{
    void *settings = memory_allocate(1, which->settings_bytes);
    if (!settings)
        return MARTLET_FAILED;
    parsed_options parsed;
    martlet_status status = options_parse(&parsed, which, argc, argv, settings);
    invocation *call = &parsed.call;
    call->world = which->avoids_mpi ? MPI_COMM_NULL : outer->world;
    call->is_root = outer->is_root;
    call->quiet |= outer->quiet;
    call->threads = call->threads > 0 ? call->threads : outer->threads;
    if (which->uses_accelerators)
        call->devices = outer->devices;
    if (status == MARTLET_OK)
        status = run(&parsed, which->name, settings);
    options_release(&parsed);
    free(settings);
    return status;
}

int command_main(const command *which, const char *program, int argc, const char **argv)
{
    void *settings = memory_allocate(1, which->settings_bytes);
    if (!settings)
        return MARTLET_FAILED;
    parsed_options parsed;
    martlet_status status = options_parse(&parsed, which, argc, argv, settings);
    invocation *call = &parsed.call;
    call->world = MPI_COMM_NULL;
    int ranks = 1;
    call->is_root = !which->avoids_mpi || launcher_rank(&ranks) == 0;
    /* Under a launcher even a usage error goes through MPI, so that it is printed once. */
    if ((launcher_is_present() && !which->avoids_mpi) ||
        (which->is_workload && status == MARTLET_OK && !parsed.wants_help)) {
        martlet_status joined = join_job(which, call);
        status = message_agree(call->world, joined == MARTLET_OK ? status : joined);
    }
    if (status == MARTLET_OK)
        status = message_agree(call->world, run(&parsed, program, settings));
    if (status != MARTLET_OK && call->is_root)
        fprintf(stderr, "%s: %s\n", program, martlet_message());
    if (call->world != MPI_COMM_NULL)
        MPI_Finalize();
    options_release(&parsed);
    free(settings);
    return parsed.exit_status ? parsed.exit_status : (int)status;
}
