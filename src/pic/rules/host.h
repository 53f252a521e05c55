/*
 * The rules in this folder are the parts of a tile's step that are off the beaten path, written once for any processor.
 * A team works on a tile, and its dialect says how it shares the nodes. On the host, a team is one thread.
 * No wait stands under a condition: PoCL copies the code after each that does, and then takes minutes to compile.
 */
#ifndef MARTLET_PIC_RULES_HOST_H
#define MARTLET_PIC_RULES_HOST_H

#include <math.h>
#include <stdint.h>

#define RULE static inline
#define TEAM_DATA                              /* marks a pointer to what the team shares */
#define TEAM_WAIT() ((void)0)                  /* for all that its members have written */
#define TEAM_ADD(to, value) (*(to) += (value)) /* where they may collide */

/* Sets `at` to each node of a span. */
// NOLINTBEGIN(bugprone-macro-parentheses): `at` is declared here
#define FOR_EACH_NODE(span, at)                                               \
    for (int at[3] = {0, 0, (span).first[2]}; at[2] < (span).end[2]; at[2]++) \
        for (at[1] = (span).first[1]; at[1] < (span).end[1]; at[1]++)         \
            for (at[0] = (span).first[0]; at[0] < (span).end[0]; at[0]++)
// NOLINTEND(bugprone-macro-parentheses)

#endif
