#include "node/cgroup.h"

#include "base/text_file.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef double (*limit_reader)(const char *directory, bool unified);

/* Cached files count as used, but are given up on demand. */
static double memory_room_in(const char *directory, bool unified)
{
    double cache = text_file_number(directory, "memory.stat", unified ? "inactive_file " : "total_inactive_file ", 0) +
                   text_file_number(directory, "memory.stat", unified ? "active_file " : "total_active_file ", 0);
    double used = text_file_number(directory, unified ? "memory.current" : "memory.usage_in_bytes", "", 0);
    double limit = text_file_number(directory, unified ? "memory.max" : "memory.limit_in_bytes", "", INFINITY);
    return fmax(limit - fmax(used - cache, 0), 0);
}

static double core_quota_in(const char *directory, bool unified)
{
    double quota = text_file_number(directory, unified ? "cpu.max" : "cpu.cfs_quota_us", "", -1);
    char before_period[32]; /* cpu.max has both on one line */
    snprintf(before_period, sizeof before_period, "%.0f ", quota);
    double period =
        text_file_number(directory, unified ? "cpu.max" : "cpu.cfs_period_us", unified ? before_period : "", -1);
    return quota > 0 && period > 0 ? quota / period : INFINITY;
}

/* A batch system limits an ancestor of the process's cgroup, and a container sees its own at the mount's root. */
static double least_up_from(const char *sys_root, const char *controller, char *cgroup, limit_reader read_limit)
{
    double least = INFINITY;
    for (char *end = cgroup + strlen(cgroup); end; end = strrchr(cgroup, '/')) {
        *end = '\0';
        char directory[PATH_MAX];
        snprintf(directory, sizeof directory, "%s/fs/cgroup/%s%s", sys_root, controller, cgroup);
        least = fmin(least, read_limit(directory, *controller == '\0'));
    }
    return least;
}

static bool lists(char *controllers, const char *controller)
{
    for (const char *name = NULL; (name = strsep(&controllers, ","));)
        if (strcmp(name, controller) == 0)
            return true;
    return false;
}

static double least_limit(const char *proc_root, const char *sys_root, const char *controller, limit_reader read_limit)
{
    char line[PATH_MAX / 2];
    snprintf(line, sizeof line, "%s/self/cgroup", proc_root);
    FILE *memberships = fopen(line, "r");
    if (!memberships)
        return INFINITY;
    double least = INFINITY;
    while (fgets(line, sizeof line, memberships)) { /* hierarchy:controllers:path, with no controllers in version 2 */
        char *cgroup = line;
        line[strcspn(line, "\n")] = '\0';
        strsep(&cgroup, ":");
        char *controllers = strsep(&cgroup, ":");
        if (cgroup && (*controllers == '\0' || lists(controllers, controller)))
            least = fmin(least, least_up_from(sys_root, *controllers ? controller : "", cgroup, read_limit));
    }
    fclose(memberships);
    return least;
}

double cgroup_memory_room(const char *proc_root, const char *sys_root)
{
    return least_limit(proc_root, sys_root, "memory", memory_room_in);
}

double cgroup_core_quota(const char *proc_root, const char *sys_root)
{
    return least_limit(proc_root, sys_root, "cpu", core_quota_in);
}

const char *sysfs_root(void)
{
    const char *root = getenv("MARTLET_SYSFS");
    return root && *root ? root : "/sys";
}
