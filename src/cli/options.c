#include "cli/options.h"

#include "base/arith.h"
#include "base/memory.h"
#include "base/suggest.h"
#include "base/units.h"
#include "cli/catalogue.h"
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

static martlet_status take_dry_run(const char *text, void *parsed)
{
    (void)text;
    ((parsed_options *)parsed)->call.dry_run = true;
    return MARTLET_OK;
}

/* Names are the same with or without their hyphens, and in any case. */
static bool is_same_name(const char *typed, const char *name)
{
    for (;; typed++, name++) {
        typed += strspn(typed, "-_ ");
        name += *name == '-';
        if (strncasecmp(typed, name, 1) != 0 || !*name)
            return !*name && !*typed;
    }
}

martlet_status options_choose(const char *text, const char *const *names, int *choice)
{
    suggestion search = {.typed = text};
    for (*choice = 0; names[*choice]; ++*choice) {
        if (is_same_name(text, names[*choice]))
            return MARTLET_OK;
        suggestion_offer(&search, names[*choice]);
    }
    return MARTLET_FAIL(MARTLET_BAD_INPUT, "cannot be \"%.40s\"; it must be one of %s", text, search.all);
}

static martlet_status take_devices(const char *text, void *parsed)
{
    return device_list_parse(text, &((parsed_options *)parsed)->call.devices);
}

static martlet_status take_device_memory(const char *text, void *parsed)
{
    return units_parse_bytes(text, &((parsed_options *)parsed)->call.devices.memory_limit);
}

static martlet_status take_set(const char *text, void *parsed)
{
    return script_input_set(&((parsed_options *)parsed)->script, text);
}

static martlet_status take_machine(const char *text, void *parsed)
{
    ((parsed_options *)parsed)->call.machine_path = text;
    return MARTLET_OK;
}

static const command_option accelerator_options[] = {
    {"devices", "LIST", "cpu (default), cuda, opencl, one such as cuda:0, several with commas, or all", take_devices,
     .may_differ = true},
    {"device-memory", "SIZE", "use no more than this of each accelerator", take_device_memory, .may_differ = true},
    {0},
};

static const command_option dry_run_option[] = {
    {"dry-run", NULL, "print the plan and its memory, and stop", take_dry_run},
    {0},
};

static const command_option machine_option[] = {
    {"machine", "FILE", "a machine file, whose power model stands in for missing energy counters", take_machine},
    {0},
};

static const command_option set_option[] = {
    {"set", "NAME=VALUE", "give a value to a param() of the deck or the machine file; may be repeated", take_set},
    {0},
};

static const command_option threads_option[] = {
    {"threads", "N", "threads in each rank (default: OMP_NUM_THREADS, or one for each of its cores)", take_threads,
     .may_differ = true},
    {0},
};

static const command_option common_options[] = {
    {"json", "FILE", "write the inputs and the results as JSON", take_json, .may_differ = true},
    {"quiet", NULL, "no progress and no notes", take_quiet, .may_differ = true},
    {"help", NULL, "show this text", take_help, 'h'},
    {0},
};

static void add_options(parsed_options *parsed, const command_option *option)
{
    for (; option->name; option++, parsed->count++) {
        assert(parsed->count < MOST_OPTIONS);
        parsed->options[parsed->count] = option;
        parsed->table[parsed->count] = (struct poptOption){
            .longName = option->name,
            .shortName = option->letter,
            .argInfo = option->placeholder ? POPT_ARG_STRING : POPT_ARG_NONE,
            .val = parsed->count + 1,
        };
    }
}

static uint32_t digest_word(uint32_t digest, const char *word)
{
    return hash_text(hash_text(digest, "\n"), word);
}

static uint32_t digest_words(uint32_t digest, const char *const *words)
{
    for (; words && *words; words++)
        digest = digest_word(digest, *words);
    return digest;
}

static martlet_status take_option(parsed_options *parsed, int index)
{
    const command_option *option = parsed->options[index];
    MARTLET_TRY(MEMORY_GROW(parsed->values, &parsed->value_room, parsed->value_count + 1));
    const char *text = parsed->values[parsed->value_count++] = poptGetOptArg(parsed->context);
    if (!option->may_differ)
        parsed->digest.options[index] = digest_word(parsed->digest.options[index], text ? text : "");
    martlet_status status = option->take(text, index < parsed->shared_count ? parsed : parsed->settings);
    return status == MARTLET_OK ? status : MARTLET_FAIL(status, "--%s: %s", option->name, martlet_message());
}

/* Returns the number of arguments that are the command's own. */
static int split_off_program(parsed_options *parsed, int argc, const char **argv)
{
    for (int i = 1; parsed->which->takes_program && i < argc; i++) {
        if (strcmp(argv[i], "--") == 0) {
            parsed->call.program = i + 1 < argc ? argv + i + 1 : NULL;
            return i;
        }
    }
    return argc;
}

static martlet_status take_operands(parsed_options *parsed)
{
    static const char *const none[] = {NULL};
    const command *which = parsed->which;
    const char *const *words = poptGetArgs(parsed->context);
    parsed->call.operands = words = words ? words : none;
    parsed->call.operand = words[0];
    parsed->digest.operands = digest_words(digest_words(0, words), parsed->call.program);
    const char *extra = which->operand && words[0] ? words[1] : words[0];
    if (extra && !which->has_many_operands)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "unexpected argument \"%s\"; %s", extra,
                            which->takes_program ? "put -- before the program to run" : "--help shows the usage");
    return MARTLET_OK;
}

static martlet_status refuse_option(const parsed_options *parsed, int code)
{
    const char *typed = poptBadOption(parsed->context, 0);
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(typed, "="), typed);
    suggestion search = {.typed = name + strspn(name, "-")};
    for (int i = 0; i < parsed->count; i++)
        suggestion_offer(&search, parsed->options[i]->name);
    if (code == POPT_ERROR_BADOPT && search.nearest)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s: unknown option; did you mean --%s?", typed, search.nearest);
    bool may_be_programs = parsed->which->takes_program && !parsed->call.program;
    return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s: %s; --help lists the options%s", typed, poptStrerror(code),
                        may_be_programs ? ", and a program and its own go after --" : "");
}

martlet_status options_parse(parsed_options *parsed, const command *which, int argc, const char **argv)
{
    *parsed =
        (parsed_options){.which = which, .call = {.exit_status = &parsed->exit_status, .script = &parsed->script}};
    parsed->digest.command = digest_word(0, which->name);
    parsed->settings = memory_allocate(1, which->settings_bytes);
    if (!parsed->settings)
        return MARTLET_FAILED;
    if (which->takes_machine)
        add_options(parsed, machine_option);
    if (which->takes_machine || which->takes_set)
        add_options(parsed, set_option);
    if (which->uses_accelerators)
        add_options(parsed, accelerator_options);
    if (which->has_dry_run)
        add_options(parsed, dry_run_option);
    if (!which->takes_no_threads)
        add_options(parsed, threads_option);
    add_options(parsed, common_options);
    parsed->shared_count = parsed->count;
    add_options(parsed, which->options);

    parsed->context =
        poptGetContext(NULL, split_off_program(parsed, argc, argv), argv, parsed->table, POPT_CONTEXT_NO_EXEC);
    int code = 0;
    while ((code = poptGetNextOpt(parsed->context)) > 0)
        MARTLET_TRY(take_option(parsed, code - 1));
    if (code != -1)
        return refuse_option(parsed, code);
    return take_operands(parsed);
}

martlet_status options_compare(const parsed_options *parsed, const arguments_digest *first)
{
    const arguments_digest *own = &parsed->digest;
    if (own->command != first->command)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "the command is %s, and not the first rank's", parsed->which->name);
    if (own->operands != first->operands)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "the files or the program named differ from the first rank's");
    for (int i = 0; i < parsed->count; i++)
        if (own->options[i] != first->options[i])
            return MARTLET_FAIL(MARTLET_BAD_INPUT, "--%s differs from the first rank's, and must be the same on all",
                                parsed->options[i]->name);
    return MARTLET_OK;
}

void options_release(parsed_options *parsed)
{
    for (int64_t i = 0; i < parsed->value_count; i++)
        free(parsed->values[i]);
    free(parsed->values);
    free(parsed->settings);
    free(parsed->script.text);
    poptFreeContext(parsed->context);
}

static void print_option(const command_option *option)
{
    enum { HELP_COLUMN = 27 };
    int used = option->letter ? printf("  -%c, ", option->letter) : printf("  ");
    used += printf("--%s %s", option->name, option->placeholder ? option->placeholder : "");
    printf("%*s%s\n", (int)max64(HELP_COLUMN - used, 2), "", option->help);
}

void options_print_help(const parsed_options *parsed, const char *program)
{
    const command *which = parsed->which;
    printf("Usage: %s [OPTIONS]%s%s%s\n%s.\n\nOptions:\n", program, which->operand ? " " : "",
           which->operand ? which->operand : "", which->takes_program ? " -- PROGRAM [ARGUMENTS]" : "",
           catalogue_find(which->name)->summary);
    for (int i = 0; i < parsed->count; i++) /* the command's own first */
        print_option(parsed->options[(parsed->shared_count + i) % parsed->count]);
    printf("\nExamples:\n%s", which->examples);
}
