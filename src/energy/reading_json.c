#include "energy/reading_json.h"

#include "base/record.h"

#include <math.h>

json_t *reading_into_json(const energy_reading *reading, json_t *result)
{
    json_t *domains = json_object();
    json_t *left_out = json_object();
    json_t *faults = json_object();
    for (const domain_reading *domain = reading->domains; domain < reading->domains + reading->domain_count; domain++) {
        json_object_set_new(domains, domain->name, record_number(domain->joules));
        if (*domain->left_out)
            json_object_set_new(left_out, domain->name, record_text(domain->left_out));
        if (domain->state != DOMAIN_READ)
            json_object_set_new(faults, domain->name, record_text(domain_state_name(domain->state)));
    }
    bool is_known = !isnan(reading->joules);
    json_object_update_new(
        result, RECORD_OBJECT({"joules", record_number(reading->joules)},
                              {"energy_origin", record_text(is_known ? origin_name(reading->origin) : NULL)},
                              {"watts", record_number(reading->joules / reading->seconds)},
                              {"nodes", json_integer(reading->nodes)}, {"domains", domains}, {"left_out", left_out},
                              {"faults", faults}, {"partial", json_boolean(is_known && reading->is_partial)},
                              {"coarse", json_boolean(is_known && reading_is_coarse(reading))}));
    return result;
}
