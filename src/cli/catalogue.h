/* The commands' names and summaries, apart from their code, so that listing them loads none of their libraries. */
#ifndef MARTLET_CLI_CATALOGUE_H
#define MARTLET_CLI_CATALOGUE_H

typedef struct {
    const char *name, *summary;
} catalogue_entry;

/* Ends with an empty entry. */
extern const catalogue_entry catalogue[];

/* NULL if there is no such command. */
const catalogue_entry *catalogue_find(const char *name);

#endif
