/* Which accelerators a rank uses: those that --devices names, shared out among the ranks of its node. */
#ifndef MARTLET_NODE_ACCELERATOR_SET_H
#define MARTLET_NODE_ACCELERATOR_SET_H

#include "node/accelerator.h"
#include "node/node.h"

enum { MOST_ACCELERATORS = 16, EVERY_INDEX = -1 };

/* All zero is the CPU alone. */
typedef struct {
    bool without_cpu; /* its cores only do what an accelerator cannot */
    bool all;         /* every CUDA device, and every OpenCL one that is neither among those nor the host itself */
    int count;
    struct {
        char plugin[PLUGIN_NAME_BYTES];
        int index;
    } named[MOST_ACCELERATORS];
    double memory_limit; /* for each accelerator, among all that share it; 0 for none */
} device_list;

/* Takes text such as "cpu,cuda:0,opencl" or "all". Keeps the memory limit. */
martlet_status device_list_parse(const char *text, device_list *list);

typedef struct {
    int count;
    accelerator_description devices[MOST_ACCELERATORS];
} accelerator_census;

/* Adds every device of one plug-in, or one of them, to a census. It is a failure if there is none. */
martlet_status accelerator_find(const char *plugin, int index, accelerator_census *census);

typedef struct {
    int count;
    accelerator *members[MOST_ACCELERATORS];
} accelerator_set;

/* Collective over the node's ranks, who may fail apart. The set must be closed even on failure. */
martlet_status accelerator_set_open(const compute_node *node, const device_list *list, accelerator_failure on_failure,
                                    accelerator_set *set);
void accelerator_set_close(accelerator_set *set);
martlet_status accelerator_set_status(const accelerator_set *set);

/*
 * Shares devices among ranks as evenly as can be, and near ones first. Bit d of near[r] says that device d is near rank
 * r, and bit d of taken[r] that the rank gets it. Every rank gets a device, and every device a rank.
 */
void accelerator_share_out(int ranks, int devices, const uint32_t *near, uint32_t *taken);

#endif
