/* Linked with --wrap=gethostname, so that ranks on one node can play several. */
#include <stdio.h>
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker chooses the name */
int __wrap_gethostname(char *name, size_t length);

int __wrap_gethostname(char *name, size_t length)
{
    const char *host = getenv("STAND_IN_HOST");
    snprintf(name, length, "%s", host ? host : "node");
    return 0;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
