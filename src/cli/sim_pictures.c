/* The pictures of martlet sim --out: it gathers a map of the network and its frames, for the page and for Boxfish. */
#include "base/memory.h"
#include "cli/sim_output.h"
#include "report/network_page.h"

#include <stdlib.h>
#include <string.h>

enum { CURVE_STEPS = 1024 };

static martlet_status draw_map(const network_topology *topology, network_map *map)
{
    MARTLET_TRY(MEMORY_NEW(map->places, map->routers * map->dims));
    MARTLET_TRY(MEMORY_NEW(map->far_ends, topology_links(topology)));
    for (uint32_t router = 0; router < topology->routers; router++) {
        topology_place place = topology->place_of(topology, router);
        memcpy(map->places + (size_t)router * (size_t)map->dims, place.at, (size_t)map->dims * sizeof *place.at);
        for (uint32_t port = 0; port < topology->degree; port++)
            map->far_ends[router * topology->degree + port] = (int32_t)topology->neighbour(topology, router, port);
    }
    return MARTLET_OK;
}

martlet_status sim_pictures_open(sim_output *output)
{
    const network_topology *topology = output->topology;
    int64_t values = (int64_t)topology_links(topology) * SHOWN_VALUES;
    output->map = (network_map){topology_names[output->job->network.topology], topology->routers, topology->degree,
                                topology->place_of(topology, 0).count};
    MARTLET_TRY(draw_map(topology, &output->map));
    MARTLET_TRY(MEMORY_NEW(output->shown, values));
    MARTLET_TRY(film_open(&output->curves, CURVE_VALUES, CURVE_STEPS));
    return film_open(&output->links, values, network_page_frames(&output->map));
}

void sim_pictures_close(sim_output *output)
{
    film_close(&output->curves);
    film_close(&output->links);
    free(output->shown);
    free(output->map.places);
    free(output->map.far_ends);
}

static const float *show_links(const sim_output *output, const link_times *links, sim_time length)
{
    double each = 1 / (double)max64(length, 1);
    float *shown = output->shown;
    for (const link_times *times = links; times < links + topology_links(output->topology); times++) {
        double fast_wake = (double)times->in[LINK_FAST_WAKE] * each;
        double deep_sleep = (double)times->in[LINK_DEEP_SLEEP] * each;
        shown[SHOWN_LOAD] = (float)((double)(length - times->in[LINK_QUIET]) * each);
        shown[SHOWN_IDLE] = (float)(fast_wake + deep_sleep);
        shown[SHOWN_WATTS] = (float)link_watts(&output->job->network.power, fast_wake, deep_sleep);
        shown += SHOWN_VALUES;
    }
    return output->shown;
}

void sim_pictures_add(sim_output *output, const sim_chunk *chunk)
{
    double seconds = time_in_seconds(chunk->length);
    film_add(&output->links, seconds, show_links(output, chunk->links, chunk->length));
    film_add(&output->curves, seconds,
             (float[CURVE_VALUES]){(float)(chunk->network_joules / seconds), (float)(chunk->node_joules / seconds),
                                   (float)chunk->link_busy_share, (float)chunk->link_idle_share});
}

static martlet_status write_boxfish(sim_output *output)
{
    double *router_watts = NULL;
    MARTLET_TRY(MEMORY_NEW(router_watts, output->map.routers));
    for (uint32_t router = 0; router < output->map.routers; router++)
        router_watts[router] = sim_router_watts(output, output->totals, output->length, router);
    boxfish_run run = {&output->map, show_links(output, output->totals, output->length), router_watts,
                       output->job->ranks, output->job->node_of_rank};
    martlet_status status = boxfish_write(&run, output->folder, output->files + FILE_BOXFISH);
    free(router_watts);
    return status;
}

martlet_status sim_pictures_write(sim_output *output)
{
    const machine_network *network = &output->job->network;
    char subtitle[512];
    snprintf(subtitle, sizeof subtitle, "%s, %s routing; %s", output->topology->description.text,
             routing_names[network->routing], output->subtitle);
    output_file *page = &output->files[FILE_PAGE];
    MARTLET_TRY(output_file_open_as(output->folder, "network", "html", page));
    network_page_write(&(network_page){output->title, subtitle, &output->map, network->power.link_active,
                                       &output->curves, &output->links},
                       page->file);
    return network->dims.count > 0 ? write_boxfish(output) : MARTLET_OK;
}
