/* Embedding JSON in an HTML page. */
#ifndef MARTLET_REPORT_PAGE_DATA_H
#define MARTLET_REPORT_PAGE_DATA_H

#include <jansson.h>
#include <stdio.h>

/* With no < in it, JSON cannot end the script element that holds it. */
static inline int page_write_inert(const char *text, size_t bytes, void *out)
{
    for (size_t i = 0; i < bytes; i++)
        text[i] == '<' ? fputs("\\u003c", out) : putc_unlocked(text[i], out);
    return 0;
}

/* As an element of a page, for its script to parse. */
static inline void page_write_data(const char *id, const json_t *data, FILE *out)
{
    fprintf(out, "<script id=\"%s\" type=\"application/json\">", id);
    json_dump_callback(data, page_write_inert, out, JSON_COMPACT | JSON_REAL_PRECISION(7));
    fputs("</script>\n", out);
}

#endif
