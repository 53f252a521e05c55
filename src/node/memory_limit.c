#include "node/memory_limit.h"

#include "base/text_file.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

/* The names that differ between the two versions of cgroups. */
typedef struct {
    const char *mount, *limit, *usage, *cache_keys[2];
} cgroup_dialect;

static const cgroup_dialect version_1 = {"fs/cgroup/memory",
                                         "memory.limit_in_bytes",
                                         "memory.usage_in_bytes",
                                         {"total_inactive_file ", "total_active_file "}};
static const cgroup_dialect version_2 = {
    "fs/cgroup", "memory.max", "memory.current", {"inactive_file ", "active_file "}};

static double read_number(const char *directory, const char *file, const char *key, double otherwise)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", directory, file);
    double value = 0;
    return text_file_number(path, key, &value) ? value : otherwise;
}

/* Cached files count as used, but are given up on demand. */
static double room_in_cgroup(const char *directory, const cgroup_dialect *dialect)
{
    double cache = read_number(directory, "memory.stat", dialect->cache_keys[0], 0) +
                   read_number(directory, "memory.stat", dialect->cache_keys[1], 0);
    double used = fmax(read_number(directory, dialect->usage, "", 0) - cache, 0);
    return fmax(read_number(directory, dialect->limit, "", INFINITY) - used, 0);
}

/* A batch system limits an ancestor of the process's cgroup, and a container sees its own at the mount's root. */
static double room_up_from(const char *sys_root, const cgroup_dialect *dialect, char *cgroup)
{
    double room = INFINITY;
    for (char *end = cgroup + strlen(cgroup); end; end = strrchr(cgroup, '/')) {
        *end = '\0';
        char directory[PATH_MAX];
        snprintf(directory, sizeof directory, "%s/%s%s", sys_root, dialect->mount, cgroup);
        room = fmin(room, room_in_cgroup(directory, dialect));
    }
    return room;
}

static double room_in_cgroups(const char *proc_root, const char *sys_root)
{
    char line[PATH_MAX / 2];
    snprintf(line, sizeof line, "%s/self/cgroup", proc_root);
    FILE *memberships = fopen(line, "r");
    if (!memberships)
        return INFINITY;
    double room = INFINITY;
    while (fgets(line, sizeof line, memberships)) { /* hierarchy:controllers:path */
        char *cgroup = line;
        line[strcspn(line, "\n")] = '\0';
        strsep(&cgroup, ":");
        const char *controllers = strsep(&cgroup, ":");
        if (cgroup && (*controllers == '\0' || strstr(controllers, "memory")))
            room = fmin(room, room_up_from(sys_root, *controllers ? &version_1 : &version_2, cgroup));
    }
    fclose(memberships);
    return room;
}

memory_limit memory_limit_shared(const char *proc_root, const char *sys_root)
{
    double available = 1024 * read_number(proc_root, "meminfo", "MemAvailable:", INFINITY);
    double in_cgroups = room_in_cgroups(proc_root, sys_root);
    return in_cgroups < available ? (memory_limit){in_cgroups, "under the cgroup's limit"}
                                  : (memory_limit){available, "available"};
}

memory_limit memory_limit_private(const char *proc_root)
{
    struct rlimit limit;
    double bytes =
        getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? (double)limit.rlim_cur : INFINITY;
    return (memory_limit){fmax(bytes - 1024 * read_number(proc_root, "self/status", "VmSize:", 0), 0),
                          "under ulimit -v"};
}

double memory_high_water(const char *proc_root)
{
    return 1024 * read_number(proc_root, "self/status", "VmHWM:", 0);
}

const char *sysfs_root(void)
{
    const char *root = getenv("MARTLET_SYSFS");
    return root && *root ? root : "/sys";
}
