#include "cli/options.h"

#include "base/arith.h"
#include "base/units.h"
#include "node/node.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static martlet_status take_threads(const char *text, void *parsed)
{
    int64_t threads = 0;
    MARTLET_TRY(units_parse_integer(text, 1, NODE_MOST_THREADS, &threads));
    ((parsed_options *)parsed)->call.threads = (int)threads;
    return MARTLET_OK;
}

static martlet_status take_json(const char *text, void *parsed)
{
    ((parsed_options *)parsed)->call.json_path = text;
    return MARTLET_OK;
}

static martlet_status take_quiet(const char *text, void *parsed)
{
    (void)text;
    ((parsed_options *)parsed)->call.quiet = true;
    return MARTLET_OK;
}

static martlet_status take_help(const char *text, void *parsed)
{
    (void)text;
    ((parsed_options *)parsed)->wants_help = true;
    return MARTLET_OK;
}

/* These come first in a command's table, and store into its parsed_options. */
static const command_option common_options[] = {
    {"threads", "N", "threads in each rank (default: OMP_NUM_THREADS, or one for each of its cores)", take_threads},
    {"json", "FILE", "write the run's record", take_json},
    {"quiet", NULL, "no progress and no notes", take_quiet},
    {"help", NULL, "show this text", take_help},
};

static void add_option(parsed_options *parsed, int index, const command_option *option)
{
    assert(index < MOST_OPTIONS);
    parsed->options[index] = option;
    parsed->table[index] = (struct poptOption){
        .longName = option->name,
        .shortName = option->take == take_help ? 'h' : '\0',
        .argInfo = option->placeholder ? POPT_ARG_STRING : POPT_ARG_NONE,
        .val = index + 1,
    };
}

static martlet_status take_option(parsed_options *parsed, int index, void *settings)
{
    const command_option *option = parsed->options[index];
    free(parsed->values[index]);
    parsed->values[index] = poptGetOptArg(parsed->context);
    martlet_status status = option->take(parsed->values[index], index < COUNT_OF(common_options) ? parsed : settings);
    return status == MARTLET_OK ? status : MARTLET_FAIL(status, "--%s: %s", option->name, martlet_message());
}

martlet_status options_parse(parsed_options *parsed, const command *which, int argc, const char **argv, void *settings)
{
    *parsed = (parsed_options){.which = which};
    int count = 0;
    for (; count < COUNT_OF(common_options); count++)
        add_option(parsed, count, &common_options[count]);
    for (const command_option *option = which->options; option->name; option++)
        add_option(parsed, count++, option);

    parsed->context = poptGetContext(NULL, argc, argv, parsed->table, POPT_CONTEXT_NO_EXEC);
    int code = 0;
    while ((code = poptGetNextOpt(parsed->context)) > 0)
        MARTLET_TRY(take_option(parsed, code - 1, settings));
    if (code != -1)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s: %s; --help lists the options", poptBadOption(parsed->context, 0),
                            poptStrerror(code));
    if (which->operand)
        parsed->call.operand = poptGetArg(parsed->context);
    if (poptPeekArg(parsed->context))
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "unexpected argument \"%s\"; --help shows the usage",
                            poptPeekArg(parsed->context));
    return MARTLET_OK;
}

void options_release(parsed_options *parsed)
{
    for (int i = 0; i < MOST_OPTIONS; i++)
        free(parsed->values[i]);
    poptFreeContext(parsed->context);
}

static void print_option(const command_option *option)
{
    enum { HELP_COLUMN = 26 };
    int used = printf("  --%s %s", option->name, option->placeholder ? option->placeholder : "");
    printf("%*s%s\n", (int)max64(HELP_COLUMN - used, 1), "", option->help);
}

void options_print_help(const parsed_options *parsed, const char *program)
{
    const command *which = parsed->which;
    printf("Usage: %s [OPTIONS] %s\n%s.\n\nOptions:\n", program, which->operand ? which->operand : "", which->summary);
    for (const command_option *option = which->options; option->name; option++)
        print_option(option);
    for (int i = 0; i < COUNT_OF(common_options); i++)
        print_option(&common_options[i]);
    printf("\nExamples:\n%s", which->examples);
}
