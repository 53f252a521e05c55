/* Reading small text files: users' inputs, and the kernel's. */
#ifndef MARTLET_BASE_TEXT_FILE_H
#define MARTLET_BASE_TEXT_FILE_H

#include "base/status.h"

#include <stdbool.h>
#include <stdint.h>

/* Reads a whole ASCII or UTF-8 file, less any byte-order mark. The caller frees the text, even on failure. */
martlet_status text_file_read(const char *path, int64_t most_bytes, char **text);

/* In place: makes ASCII of the spaces and brackets that only look like it, and drops a terminal's colours. */
void text_make_plain(char *text);

/* The number after `key` on the first line that starts with it; `otherwise` without such a file, line and number. */
double text_file_number(const char *directory, const char *name, const char *key, double otherwise);

/* Whether writing there would destroy something: a regular file that is not empty, and does not start with `heading`.
 */
bool text_file_is_foreign(const char *path, const char *heading);

#endif
