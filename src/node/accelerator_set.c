#include "node/accelerator_set.h"

#include "base/arith.h"
#include "base/memory.h"
#include "base/text_file.h"
#include "node/cgroup.h"
#include "node/message.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The rest is for the vendor's libraries. */
static const double usable_memory_share = 0.88;

static martlet_status parse_entry(const char *entry, device_list *list)
{
    char name[PLUGIN_NAME_BYTES] = "";
    char number[8] = "";
    int end = 0;
    sscanf(entry, " %15[a-zA-Z] %n: %7[0-9] %n", name, &end, number, &end);
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower(*letter);
    bool is_all = strcmp(name, "all") == 0;
    bool has_cpu = is_all || strcmp(name, "cpu") == 0;
    if (end == 0 || entry[end] || (has_cpu && *number))
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "\"%.40s\" is not cpu, all, cuda, opencl, or one device such as cuda:0",
                            entry);
    list->all |= is_all;
    list->without_cpu &= !has_cpu;
    if (has_cpu)
        return MARTLET_OK;
    if (list->count == MOST_ACCELERATORS)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "a list may name %d accelerators at most", MOST_ACCELERATORS);
    memcpy(list->named[list->count].plugin, name, sizeof name);
    list->named[list->count++].index = *number ? (int)strtol(number, NULL, 10) : EVERY_INDEX;
    return MARTLET_OK;
}

martlet_status device_list_parse(const char *text, device_list *list)
{
    *list = (device_list){.without_cpu = true, .memory_limit = list->memory_limit};
    for (;; text++) {
        char entry[64];
        int length = (int)strcspn(text, ",");
        snprintf(entry, sizeof entry, "%.*s", length, text);
        if (strcasecmp(entry, "gpu") == 0)
            return MARTLET_FAIL(MARTLET_BAD_INPUT, "write cuda or opencl for the GPUs alone, or all for the CPU too");
        MARTLET_TRY(parse_entry(entry, list));
        text += length;
        if (!*text)
            return MARTLET_OK;
    }
}

/* Two plug-ins may offer the same card. */
static bool is_counted(const accelerator_census *census, const accelerator_description *device)
{
    for (const accelerator_description *other = census->devices; other < census->devices + census->count; other++) {
        bool same_card = *device->info.bus_id && strcmp(other->info.bus_id, device->info.bus_id) == 0;
        if (strcmp(other->plugin, device->plugin) == 0 ? other->index == device->index : same_card)
            return true;
    }
    return false;
}

martlet_status accelerator_find(const char *plugin, int index, accelerator_census *census)
{
    const plugin_table *table = NULL;
    int count = 0;
    MARTLET_TRY(plugin_load(plugin, &table));
    MARTLET_TRY(status_at(plugin, table->count(&count)));
    if (count == 0)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "no %s device is here, or its driver is not installed", plugin);
    if (index >= count)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "there is no %s:%d; the last is %s:%d", plugin, index, plugin,
                            count - 1);
    range wanted = index == EVERY_INDEX ? (range){0, count} : (range){index, index + 1};
    for (int i = (int)wanted.begin; i < wanted.end; i++) {
        accelerator_description device = {.index = i, .sharers = 1};
        snprintf(device.plugin, sizeof device.plugin, "%s", plugin);
        MARTLET_TRY(status_at(plugin, table->describe(i, &device.info)));
        if (is_counted(census, &device))
            continue;
        if (census->count == MOST_ACCELERATORS)
            return MARTLET_FAIL(MARTLET_BAD_INPUT, "a rank can see %d accelerators at most", MOST_ACCELERATORS);
        census->devices[census->count++] = device;
    }
    return MARTLET_OK;
}

static martlet_status take_census(const device_list *list, accelerator_census *census)
{
    if (list->all) { /* whatever is there */
        accelerator_census seen = {0};
        accelerator_find("cuda", EVERY_INDEX, &seen);
        accelerator_find("opencl", EVERY_INDEX, &seen);
        for (int i = 0; i < seen.count; i++)
            if (!seen.devices[i].info.is_host)
                census->devices[census->count++] = seen.devices[i];
    }
    for (int i = 0; i < list->count; i++)
        MARTLET_TRY(accelerator_find(list->named[i].plugin, list->named[i].index, census));
    return MARTLET_OK;
}

static int sharers_of(int ranks, const uint32_t *taken, int device)
{
    int sharers = 0;
    for (int rank = 0; rank < ranks; rank++)
        sharers += (int)(taken[rank] >> device & 1);
    return sharers;
}

void accelerator_share_out(int ranks, int devices, const uint32_t *near, uint32_t *taken)
{
    memset(taken, 0, ranks * sizeof *taken);
    for (int pairs = 0; devices > 0 && pairs < max64(ranks, devices); pairs++) {
        int best[2] = {0};
        int least = INT_MAX;
        for (int device = 0; device < devices; device++) {
            int sharers = sharers_of(ranks, taken, device);
            for (int rank = 0; rank < ranks; rank++) {
                int held = __builtin_popcount(taken[rank]);
                int cost = 2 * (sharers + held) + !(near[rank] >> device & 1);
                if ((ranks >= devices ? held : sharers) == 0 && cost < least) {
                    least = cost;
                    best[0] = rank;
                    best[1] = device;
                }
            }
        }
        taken[best[0]] |= 1U << best[1];
    }
}

static bool is_near(const compute_node *node, const char *bus_id)
{
    char path[PATH_MAX];
    char *text = NULL;
    snprintf(path, sizeof path, "%s/bus/pci/devices/%s/local_cpulist", sysfs_root(), bus_id);
    hwloc_cpuset_t local = hwloc_bitmap_alloc();
    bool is_known = *bus_id && text_file_read(path, PATH_MAX, &text) == MARTLET_OK;
    if (is_known) {
        text[strcspn(text, "\n")] = 0;
        hwloc_bitmap_list_sscanf(local, text);
    }
    bool near = !is_known || hwloc_bitmap_intersects(local, node->share);
    hwloc_bitmap_free(local);
    free(text);
    return near;
}

/* Ranks share among those that see the same devices: a launcher may have given each its own. */
static int census_colour(const accelerator_census *census)
{
    uint32_t hash = census->count;
    for (const accelerator_description *device = census->devices; device < census->devices + census->count; device++)
        hash = hash_text(hash_text(hash + device->index, device->plugin), device->info.bus_id);
    return (int)(hash >> 1);
}

/* Sets each device's sharers, or 0 if this rank does not get it. */
static martlet_status claim_share(const compute_node *node, accelerator_census *census)
{
    MPI_Comm alike = MPI_COMM_NULL;
    MPI_Comm_split(node->neighbours, census_colour(census), 0, &alike);
    int ranks = comm_size(alike);
    int rank = comm_rank(alike);
    uint32_t *near = NULL;
    martlet_status status = message_agree(alike, MEMORY_NEW(near, 2 * (int64_t)ranks));
    if (status == MARTLET_OK) {
        uint32_t *taken = near + ranks;
        for (int i = 0; i < census->count; i++)
            near[rank] |= (uint32_t)is_near(node, census->devices[i].info.bus_id) << i;
        MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, near, 1, MPI_UINT32_T, alike);
        accelerator_share_out(ranks, census->count, near, taken);
        for (int i = 0; i < census->count; i++)
            census->devices[i].sharers = taken[rank] >> i & 1 ? sharers_of(ranks, taken, i) : 0;
    }
    free(near);
    MPI_Comm_free(&alike);
    return status;
}

martlet_status accelerator_set_open(const compute_node *node, const device_list *list, accelerator_failure on_failure,
                                    accelerator_set *set)
{
    accelerator_census census = {0};
    *set = (accelerator_set){0};
    MARTLET_TRY(message_agree(node->neighbours, take_census(list, &census)));
    if (node->neighbours != MPI_COMM_NULL)
        MARTLET_TRY(claim_share(node, &census));
    for (accelerator_description *device = census.devices; device < census.devices + census.count; device++) {
        if (device->sharers == 0)
            continue;
        double limit = list->memory_limit > 0 ? list->memory_limit : INFINITY;
        device->info.memory = fmin(usable_memory_share * device->info.memory, limit) / device->sharers;
        MARTLET_TRY(accelerator_open(device, on_failure, &set->members[set->count]));
        set->count++;
    }
    return MARTLET_OK;
}

void accelerator_set_close(accelerator_set *set)
{
    while (set->count > 0)
        accelerator_close(set->members[--set->count]);
}

martlet_status accelerator_set_status(const accelerator_set *set)
{
    for (int i = 0; i < set->count; i++)
        MARTLET_TRY(accelerator_status(set->members[i]));
    return MARTLET_OK;
}
