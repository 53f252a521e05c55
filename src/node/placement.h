/* Which cores a rank's threads get. Pure functions of a topology, so that any machine can be tried. */
#ifndef MARTLET_NODE_PLACEMENT_H
#define MARTLET_NODE_PLACEMENT_H

#include <hwloc.h>
#include <stdbool.h>

/* The ranks on one node, as the launcher left them. */
typedef struct {
    hwloc_topology_t topology;
    const hwloc_cpuset_t *masks; /* one for each rank */
    int ranks, rank;
    /* What the job may use, if the masks are only the launcher's default. NULL if somebody chose them. */
    hwloc_const_cpuset_t allocation;
} node_ranks;

/* The cores that have a processor in the set. */
int placement_cores(hwloc_topology_t topology, hwloc_const_cpuset_t set);

/*
 * Ranks with equal masks divide that mask's cores among them, in runs that follow the caches and sockets. A default
 * binding that leaves part of the allocation idle is first widened to all of it; the result says whether it was.
 */
bool placement_share(const node_ranks *node, hwloc_cpuset_t share);

/*
 * Threads that fill the share get a core each, and then further hardware threads. Fewer are left free within it,
 * since pinning them would pile independent jobs on the same first cores.
 */
void placement_thread(hwloc_topology_t topology, hwloc_const_cpuset_t share, int thread, int threads,
                      hwloc_cpuset_t place);

/* The level 2 cache for each core, in bytes. */
int64_t placement_cache_bytes(hwloc_topology_t topology, hwloc_const_cpuset_t share);

#endif
