/* The public API for named regions. */
#include "energy/regions.h"

#include "base/host_clock.h"
#include "base/memory.h"
#include "base/record.h"
#include "energy/meter.h"
#include "node/cgroup.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    char name[REGION_NAME_BYTES];
    bool is_open;
    int64_t calls;
    meter_tally began, sum;
} named_region;

struct martlet_meter {
    energy_meter *node;
    double created;
    pthread_mutex_t lock;
    named_region *regions;
    int64_t count, room;
    json_t *numbers; /* of the regions, by name */
};

martlet_status martlet_meter_create(martlet_meter **meter)
{
    MARTLET_TRY(MEMORY_NEW(*meter, 1));
    pthread_mutex_init(&(*meter)->lock, NULL);
    (*meter)->numbers = json_object();
    (*meter)->created = host_seconds();
    martlet_status status = meter_open(sysfs_root(), (meter_sink){0}, &(*meter)->node);
    if (status != MARTLET_OK) {
        martlet_meter_destroy(*meter);
        *meter = NULL;
    }
    return status;
}

static named_region *find_region(const martlet_meter *meter, const char *name)
{
    const json_t *number = json_object_get(meter->numbers, name);
    return number && meter->regions ? &meter->regions[json_integer_value(number)] : NULL;
}

static martlet_status begin_locked(martlet_meter *meter, const char *name)
{
    named_region *region = find_region(meter, name);
    if (strlen(name) >= REGION_NAME_BYTES)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "the name of region \"%.40s...\" is over the limit of %d bytes", name,
                            REGION_NAME_BYTES - 1);
    if (region && region->is_open)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "region \"%s\" has begun already", name);
    if (!region) {
        MARTLET_TRY(MEMORY_GROW(meter->regions, &meter->room, meter->count + 1));
        if (json_object_set_new_nocheck(meter->numbers, name, json_integer(meter->count)) != 0)
            return MARTLET_FAIL(MARTLET_FAILED, "out of memory");
        region = &meter->regions[meter->count++];
        *region = (named_region){0};
        snprintf(region->name, sizeof region->name, "%s", name);
    }
    region->is_open = true;
    meter_mark(meter->node, &region->began);
    return MARTLET_OK;
}

static martlet_status end_locked(martlet_meter *meter, const char *name)
{
    named_region *region = find_region(meter, name);
    if (!region || !region->is_open)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "region \"%.63s\" has not begun", name);
    meter_add_since(meter->node, &region->began, &region->sum);
    region->is_open = false;
    region->calls++;
    return MARTLET_OK;
}

static martlet_status under_lock(martlet_status (*act)(martlet_meter *, const char *), martlet_meter *meter,
                                 const char *name)
{
    pthread_mutex_lock(&meter->lock);
    martlet_status status = act(meter, name);
    pthread_mutex_unlock(&meter->lock);
    return status;
}

martlet_status martlet_meter_begin(martlet_meter *meter, const char *name)
{
    return under_lock(begin_locked, meter, name);
}

martlet_status martlet_meter_end(martlet_meter *meter, const char *name)
{
    return under_lock(end_locked, meter, name);
}

static martlet_region summarise(const martlet_meter *meter, const named_region *region)
{
    energy_reading reading;
    meter_interpret(meter->node, &region->sum, &reading);
    martlet_region summary = {region->calls, reading.seconds, reading.joules};
    reading.seconds /= (double)(region->calls > 0 ? region->calls : 1);
    summary.is_coarse = reading_is_coarse(&reading);
    return summary;
}

martlet_status martlet_meter_region(martlet_meter *meter, const char *name, martlet_region *region)
{
    pthread_mutex_lock(&meter->lock);
    const named_region *found = find_region(meter, name);
    if (found)
        *region = summarise(meter, found);
    pthread_mutex_unlock(&meter->lock);
    return found ? MARTLET_OK : MARTLET_FAIL(MARTLET_BAD_INPUT, "there is no region \"%.63s\"", name);
}

static void hand_on(const martlet_meter *meter, const char *folder)
{
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    json_t *list = json_array();
    for (const named_region *region = meter->regions; region < meter->regions + meter->count; region++) {
        martlet_region summary = summarise(meter, region);
        json_array_append_new(
            list,
            RECORD_OBJECT({"name", record_text(region->name)}, {"host", record_text(host)},
                          {"from", json_real(meter->created)}, {"to", json_real(host_seconds())},
                          {"calls", json_integer(summary.calls)}, {"seconds", json_real(summary.seconds)},
                          {"joules", record_number(summary.joules)}, {"coarse", json_boolean(summary.is_coarse)}));
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" REGIONS_PREFIX "%s.%d.%.6f", folder, host, (int)getpid(), meter->created);
    json_dump_file(list, path, 0);
    json_decref(list);
}

void martlet_meter_destroy(martlet_meter *meter)
{
    if (!meter)
        return;
    const char *folder = getenv(REGIONS_VARIABLE);
    if (folder && meter->count > 0)
        hand_on(meter, folder);
    meter_close(meter->node);
    pthread_mutex_destroy(&meter->lock);
    json_decref(meter->numbers);
    free(meter->regions);
    free(meter);
}
