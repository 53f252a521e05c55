#include "cli/script_input.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/text_file.h"
#include "node/message.h"

#include <string.h>

martlet_status script_input_set(script_input *input, const char *setting)
{
    if (*setting == '=' || !strchr(setting, '='))
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "\"%.40s\" is not of the form NAME=VALUE", setting);
    if (input->source.setting_count == MOST_SETTINGS)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "given more than the limit of %d times", MOST_SETTINGS);
    input->settings[input->source.setting_count++] = setting;
    return MARTLET_OK;
}

static martlet_status share_text(const invocation *call, char **text)
{
    int length = call->is_root ? (int)strlen(*text) : 0;
    MPI_Bcast(&length, 1, MPI_INT, 0, call->world);
    MARTLET_TRY(message_agree(call->world, call->is_root ? MARTLET_OK : MEMORY_NEW(*text, length + 1)));
    MPI_Bcast(*text, length, MPI_CHAR, 0, call->world);
    return MARTLET_OK;
}

martlet_status script_input_read(script_input *input, const invocation *call, const char *path, int64_t most_bytes)
{
    MARTLET_TRY(
        message_agree(call->world, call->is_root ? text_file_read(path, most_bytes, &input->text) : MARTLET_OK));
    if (call->world != MPI_COMM_NULL)
        MARTLET_TRY(share_text(call, &input->text));
    FILE *log = call->is_root && !call->quiet ? stderr : NULL;
    input->source = (script_source){path, input->text, input->settings, input->source.setting_count, log};
    return MARTLET_OK;
}

json_t *script_input_json(const script_input *input)
{
    json_t *settings = json_array();
    for (int i = 0; i < input->source.setting_count; i++)
        json_array_append_new(settings, record_text(input->settings[i]));
    return RECORD_OBJECT({"file", record_text(input->source.path)}, {"text", record_text(input->text)},
                         {"set", settings});
}
