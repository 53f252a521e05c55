/* Gathers the named regions that the processes of a metered job have left in files. */
#include "base/record.h"
#include "energy/regions.h"

#include <math.h>

void regions_load(const char *path, json_t *list)
{
    json_t *regions = json_load_file(path, 0, NULL);
    json_array_extend(list, regions);
    json_decref(regions);
}

static double number_at(const json_t *region, const char *key)
{
    return json_is_number(json_object_get(region, key)) ? json_number_value(json_object_get(region, key)) : NAN;
}

static json_t *combine(const json_t *a, const json_t *b, bool is_in_turn)
{
    double calls[] = {number_at(a, "calls"), number_at(b, "calls")};
    double seconds[] = {number_at(a, "seconds"), number_at(b, "seconds")};
    bool is_coarse = json_is_true(json_object_get(a, "coarse")) || json_is_true(json_object_get(b, "coarse"));
    return RECORD_OBJECT(
        {"calls", json_integer(llround(is_in_turn && a ? calls[0] + calls[1] : fmax(calls[0], calls[1])))},
        {"seconds", record_number(is_in_turn && a ? seconds[0] + seconds[1] : fmax(seconds[0], seconds[1]))},
        {"joules", record_number((a ? number_at(a, "joules") : 0) + number_at(b, "joules"))},
        {"coarse", json_boolean(is_coarse)});
}

/* Of the processes of one node, whether another that ran beside this one spent longer in the region. */
static bool is_outdone(const json_t *rivals, size_t index)
{
    const json_t *region = json_array_get(rivals, index);
    for (size_t i = 0; i < json_array_size(rivals); i++) {
        const json_t *rival = json_array_get(rivals, i);
        double lead = number_at(rival, "seconds") - number_at(region, "seconds");
        if (number_at(rival, "from") < number_at(region, "to") && number_at(region, "from") < number_at(rival, "to") &&
            (lead > 0 || (lead == 0 && i < index)))
            return true;
    }
    return false;
}

static json_t *merge_hosts(json_t *hosts)
{
    json_t *total = NULL;
    const char *host = NULL;
    json_t *processes = NULL;
    json_object_foreach (hosts, host, processes) {
        json_t *node = NULL;
        for (size_t i = 0; i < json_array_size(processes); i++) {
            json_t *sum =
                is_outdone(processes, i) ? json_incref(node) : combine(node, json_array_get(processes, i), true);
            json_decref(node);
            node = sum;
        }
        json_t *sum = combine(total, node, false);
        json_decref(node);
        json_decref(total);
        total = sum;
    }
    return total;
}

/* The member that a region's key names, which is made if need be. */
static json_t *member_for(json_t *object, const json_t *region, const char *key, json_t *(*create)(void))
{
    const char *name = json_string_value(json_object_get(region, key));
    if (name && !json_object_get(object, name))
        json_object_set_new(object, name, create());
    return json_object_get(object, name);
}

json_t *regions_merge(json_t *list)
{
    json_t *names = json_object();
    size_t index = 0;
    json_t *region = NULL;
    json_array_foreach (list, index, region)
        json_array_append(member_for(member_for(names, region, "name", json_object), region, "host", json_array),
                          region);
    json_t *merged = json_object();
    const char *name = NULL;
    json_t *hosts = NULL;
    json_object_foreach (names, name, hosts)
        json_object_set_new(merged, name, merge_hosts(hosts));
    json_decref(names);
    return merged;
}
