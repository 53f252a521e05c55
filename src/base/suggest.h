/* Finding the name that a misspelt one was meant to be. */
#ifndef MARTLET_BASE_SUGGEST_H
#define MARTLET_BASE_SUGGEST_H

/* Start with only `typed` set, and offer each valid name. */
typedef struct {
    const char *typed;
    const char *nearest;
    int distance;
    char all[400];
} suggestion;

void suggestion_offer(suggestion *search, const char *name);

typedef struct {
    char text[480];
} suggestion_text;

/* "; did you mean ...?" if a name is near; or else "; " and `otherwise` and all the names, unless that is NULL. */
suggestion_text suggestion_phrase(const suggestion *search, const char *otherwise);

#endif
