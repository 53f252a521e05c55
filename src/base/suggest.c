#include "base/suggest.h"

#include "base/arith.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST = 32 };

/* Insertions, deletions, changes and swaps of neighbours, over the first LONGEST letters and ignoring case. */
static int edit_distance(const char *a, const char *b)
{
    int rows = (int)strnlen(a, LONGEST);
    int columns = (int)strnlen(b, LONGEST);
    int64_t cost[LONGEST + 1][LONGEST + 1] = {0};
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int changed = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            cost[i][j] = min64(cost[i - 1][j - 1] + changed, min64(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = min64(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return (int)cost[rows][columns];
}

void suggestion_offer(suggestion *search, const char *name)
{
    size_t used = strlen(search->all);
    snprintf(search->all + used, sizeof search->all - used, "%s%s", used > 0 ? ", " : "", name);
    int distance = edit_distance(search->typed, name);
    if (distance <= (int)(strlen(search->typed) + 1) / 3 && (!search->nearest || distance < search->distance)) {
        search->nearest = name;
        search->distance = distance;
    }
}

suggestion_text suggestion_phrase(const suggestion *search, const char *otherwise)
{
    suggestion_text phrase = {""};
    if (search->nearest)
        snprintf(phrase.text, sizeof phrase.text, "; did you mean \"%.60s\"?", search->nearest);
    else if (otherwise && *search->all)
        snprintf(phrase.text, sizeof phrase.text, "; %.60s %s", otherwise, search->all);
    return phrase;
}
