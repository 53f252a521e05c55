#include "base/output_file.h"
#include "base/record.h"
#include "base/text_file.h"

static martlet_status check_replaceable(martlet_status refusal, const char *path)
{
    if (!text_file_is_foreign(path, "{") || output_file_is_stream(path))
        return MARTLET_OK;
    return MARTLET_FAIL(refusal, "the record will not replace \"%s\", which is not one; name another file", path);
}

martlet_status record_check_writable(const char *path)
{
    MARTLET_TRY(check_replaceable(MARTLET_BAD_INPUT, path));
    return output_file_check(path);
}

martlet_status record_write(const json_t *record, const char *path, bool is_final)
{
    if (!is_final && output_file_is_stream(path))
        return MARTLET_OK;
    MARTLET_TRY(check_replaceable(MARTLET_FAILED, path));
    output_file output;
    if (output_file_open_over(path, &output) != MARTLET_OK)
        return MARTLET_FAILED;
    bool is_dumped = json_dumpf(record, output.file, JSON_INDENT(2)) == 0 || ferror(output.file);
    fputc('\n', output.file);
    return output_file_close(&output, is_dumped ? MARTLET_OK : MARTLET_FAIL(MARTLET_FAILED, "out of memory"));
}
