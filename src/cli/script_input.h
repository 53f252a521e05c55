/* A command's Lua file and its --set options. */
#ifndef MARTLET_CLI_SCRIPT_INPUT_H
#define MARTLET_CLI_SCRIPT_INPUT_H

#include "base/script.h"
#include "cli/command.h"

enum { MOST_SETTINGS = 256 };

/* Starts as zeros. */
typedef struct script_input {
    const char *settings[MOST_SETTINGS];
    script_source source;
    char *text;
} script_input;

martlet_status script_input_set(script_input *input, const char *setting);

/* Collective: the root reads the file, and shares it. Free `text` afterwards, even on failure. */
martlet_status script_input_read(script_input *input, const invocation *call, const char *path, int64_t most_bytes);

/* Its file, text and settings, for a record's input. */
json_t *script_input_json(const script_input *input);

#endif
