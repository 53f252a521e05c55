#include "report/report_page.h"

#include "report/page_data.h"

extern const char report_markup[], report_script[];

void report_page_write(const json_t *records, FILE *out)
{
    fputs(report_markup, out);
    page_write_data("records", records, out);
    fprintf(out, "<script>\n%s</script>\n", report_script);
}
