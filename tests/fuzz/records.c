/* A record, as martlet report and martlet zplot read it. */
#include "base/record.h"
#include "fuzz/harness.h"
#include "fuzz/study.h"
#include "report/page_data.h"

#include <stdlib.h>
#include <string.h>

/* Whatever it holds, the only tags in its part of the page are the two around it. */
static void write_to_page(const json_t *record)
{
    char *page = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&page, &length);
    page_write_data("records", record, out);
    fclose(out);
    REQUIRE(strchr(page + 1, '<') == strrchr(page, '<') && strstr(page, "}</script>"));
    free(page);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = input_as_file(data, size);
    json_t *record = NULL;
    if (!accepted(record_read(path, &record)))
        return 0;
    write_to_page(record);
    json_decref(record);
    study_file(path, &(import_options){0});
    return 0;
}
