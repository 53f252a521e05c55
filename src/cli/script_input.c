#include "cli/script_input.h"

#include "base/record.h"
#include "node/shared_text.h"

martlet_status script_input_set(script_input *input, const char *setting)
{
    MARTLET_TRY(script_check_setting(setting));
    if (input->source.setting_count == MOST_SETTINGS)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "given more than the limit of %d times", MOST_SETTINGS);
    input->settings[input->source.setting_count++] = setting;
    return MARTLET_OK;
}

martlet_status script_input_read(script_input *input, const invocation *call, const char *path, int64_t most_bytes)
{
    MARTLET_TRY(shared_text_read(call->world, path, most_bytes, &input->text));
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
