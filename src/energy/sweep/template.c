#include "energy/sweep/template.h"

#include "base/arith.h"
#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool template_has(const char *const *words, const char *placeholder)
{
    while (*words && !strstr(*words, placeholder))
        words++;
    return *words;
}

bool template_sets_clock(const char *const *words)
{
    return template_has(words, "{ghz}") || template_has(words, "{mhz}") || template_has(words, "{khz}");
}

/* Writes a placeholder's value or else one byte, and gives what follows. */
static const char *fill_next(const char *text, template_values values, FILE *out)
{
    const struct {
        const char *name;
        double value;
    } numbers[] = {
        {"{cores}", values.cores}, {"{ghz}", values.ghz}, {"{mhz}", values.ghz * 1e3}, {"{khz}", values.ghz * 1e6}};
    for (int i = 0; i < COUNT_OF(numbers); i++) {
        if (strncmp(text, numbers[i].name, strlen(numbers[i].name)) == 0) {
            fprintf(out, "%.10g", numbers[i].value);
            return text + strlen(numbers[i].name);
        }
    }
    if (strncmp(text, "{record}", strlen("{record}")) == 0) {
        fputs(values.record, out);
        return text + strlen("{record}");
    }
    fputc(*text, out);
    return text + 1;
}

martlet_status template_fill(const char *const *words, template_values values, char ***filled)
{
    int count = 0;
    while (words[count])
        count++;
    MARTLET_TRY(MEMORY_NEW(*filled, count + 1));
    for (int i = 0; i < count; i++) {
        size_t length = 0;
        FILE *out = open_memstream(&(*filled)[i], &length);
        for (const char *text = words[i]; out && *text;)
            text = fill_next(text, values, out);
        if (!out || fclose(out) != 0)
            return MARTLET_FAIL(MARTLET_FAILED, "out of memory");
    }
    return MARTLET_OK;
}

void template_release(char **filled)
{
    for (char **word = filled; word && *word; word++)
        free(*word);
    free(filled);
}
