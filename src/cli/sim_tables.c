/* The CSV tables of martlet sim --out, which are written as the simulator reports. */
#include "base/memory.h"
#include "cli/sim_output.h"

#include <math.h>
#include <stdlib.h>

static const struct {
    const char *stem, *header;
} table_forms[TABLE_COUNT] = {
    {"ranks", "rank,node,compute_seconds,overhead_seconds,waiting_seconds,congestion_seconds"},
    {"links", "link,from,to,busy_seconds,fast_wake_seconds,deep_sleep_seconds,joules"},
    {"routers", "router,name,joules"},
    {"power", "chunk,start_seconds,seconds,network_watts,node_watts,link_busy_share,link_idle_share"},
    {"router_chunks", "chunk,router,watts"},
    {"link_chunks", "chunk,link,busy_share,fast_wake_share,deep_sleep_share,watts"},
};

static double share(const link_times *times, link_state state, sim_time length)
{
    return (double)times->in[state] / (double)max64(length, 1);
}

/* For a link that spent a length of time so. */
static double mean_link_watts(const sim_output *output, const link_times *times, sim_time length)
{
    return link_watts(&output->job->network.power, share(times, LINK_FAST_WAKE, length),
                      share(times, LINK_DEEP_SLEEP, length));
}

double sim_router_watts(const sim_output *output, const link_times *all_links, sim_time length, uint32_t router)
{
    const network_topology *topology = output->topology;
    double watts = output->job->network.power.router;
    if (router >= topology->first_shared)
        watts *= (double)(topology->boxes - topology->first_shared) / (topology->routers - topology->first_shared);
    for (uint32_t link = router * topology->degree; link < (router + 1) * topology->degree; link++)
        watts += output->map.far_ends[link] >= 0 ? mean_link_watts(output, &all_links[link], length) : 0;
    return watts;
}

/* A figure that no model gives is left empty. */
static void add_cell(FILE *file, double value)
{
    fprintf(file, isnan(value) ? "," : ",%.15g", value);
}

static double if_modelled(const sim_output *output, double value)
{
    const network_power *power = &output->job->network.power;
    return power->router + power->link_active > 0 ? value : NAN;
}

static martlet_status on_begin(void *context, const network_topology *topology)
{
    sim_output *output = context;
    output->topology = topology;
    for (int i = 0; i <= TABLE_POWER + (int)output->detail; i++) {
        MARTLET_TRY(output_file_open(output->folder, table_forms[i].stem, &output->files[i]));
        fprintf(output->files[i].file, "%s\n", table_forms[i].header);
    }
    MARTLET_TRY(MEMORY_NEW(output->totals, topology_links(topology)));
    return sim_pictures_open(output);
}

static void write_router_chunks(const sim_output *output, const sim_chunk *chunk, FILE *file)
{
    for (uint32_t router = 0; router < output->topology->routers; router++) {
        fprintf(file, "%lld,%u", (long long)output->chunks, router);
        add_cell(file, if_modelled(output, sim_router_watts(output, chunk->links, chunk->length, router)));
        fputc('\n', file);
    }
}

static void write_link_chunks(const sim_output *output, const sim_chunk *chunk, FILE *file)
{
    for (uint32_t link = 0; link < topology_links(output->topology); link++) {
        if (output->map.far_ends[link] < 0)
            continue;
        const link_times *times = &chunk->links[link];
        fprintf(file, "%lld,%u,%.6g,%.6g,%.6g", (long long)output->chunks, link,
                1 - share(times, LINK_QUIET, chunk->length), share(times, LINK_FAST_WAKE, chunk->length),
                share(times, LINK_DEEP_SLEEP, chunk->length));
        add_cell(file, if_modelled(output, mean_link_watts(output, times, chunk->length)));
        fputc('\n', file);
    }
}

static martlet_status on_chunk(void *context, const sim_chunk *chunk)
{
    sim_output *output = context;
    double seconds = time_in_seconds(chunk->length);
    FILE *power = output->files[TABLE_POWER].file;
    fprintf(power, "%lld,%.15g,%.15g", (long long)output->chunks, time_in_seconds(chunk->start), seconds);
    add_cell(power, chunk->network_joules / seconds);
    add_cell(power, chunk->node_joules / seconds);
    fprintf(power, ",%.6g,%.6g\n", chunk->link_busy_share, chunk->link_idle_share);
    if (output->detail >= DETAIL_ROUTERS)
        write_router_chunks(output, chunk, output->files[TABLE_ROUTER_CHUNKS].file);
    if (output->detail >= DETAIL_LINKS)
        write_link_chunks(output, chunk, output->files[TABLE_LINK_CHUNKS].file);
    for (uint32_t link = 0; link < topology_links(output->topology); link++)
        for (int state = 0; state < LINK_STATES; state++)
            output->totals[link].in[state] += chunk->links[link].in[state];
    sim_pictures_add(output, chunk);
    output->chunks++;
    output->length += chunk->length;
    for (int i = TABLE_POWER; i <= TABLE_POWER + (int)output->detail; i++)
        if (ferror(output->files[i].file))
            return output_file_flush(&output->files[i]);
    return MARTLET_OK;
}

static martlet_status on_rank(void *context, int32_t rank, int32_t node, const double seconds[TIME_KINDS])
{
    FILE *file = ((sim_output *)context)->files[TABLE_RANKS].file;
    fprintf(file, "%d,%d", rank, node);
    for (int kind = 0; kind < TIME_KINDS; kind++)
        add_cell(file, seconds[kind]);
    fputc('\n', file);
    return MARTLET_OK;
}

/* A node's own links are part of the node's power. */
static martlet_status on_link(void *context, const link_load *link)
{
    const sim_output *output = context;
    FILE *file = output->files[TABLE_LINKS].file;
    fprintf(file, "%u,\"%s\",\"%s\",%.15g", link->port, link->from.text, link->to.text, link->busy_seconds);
    if (link->port >= topology_links(output->topology)) {
        fputs(",,,\n", file);
        return MARTLET_OK;
    }
    const link_times *times = &output->totals[link->port];
    add_cell(file, time_in_seconds(times->in[LINK_FAST_WAKE]));
    add_cell(file, time_in_seconds(times->in[LINK_DEEP_SLEEP]));
    add_cell(file,
             if_modelled(output, mean_link_watts(output, times, output->length) * time_in_seconds(output->length)));
    fputc('\n', file);
    return MARTLET_OK;
}

static martlet_status on_end(void *context, const sim_result *result)
{
    sim_output *output = context;
    FILE *file = output->files[TABLE_ROUTERS].file;
    for (uint32_t router = 0; router < output->topology->routers; router++) {
        double watts = sim_router_watts(output, output->totals, output->length, router);
        fprintf(file, "%u,\"%s\"", router, output->topology->name_router(output->topology, router).text);
        add_cell(file, if_modelled(output, watts * result->seconds));
        fputc('\n', file);
    }
    return sim_pictures_write(output);
}

void sim_output_observe(sim_output *output, sim_observer *observer)
{
    *observer = (sim_observer){observer->progress, on_begin, on_chunk, on_rank, on_link, on_end, output};
}

martlet_status sim_output_close(sim_output *output, martlet_status so_far)
{
    so_far = output_files_close(output->files, FILE_COUNT, so_far);
    for (int i = 0; i < FILE_COUNT; i++)
        output->has_set_aside |= *output->files[i].earlier != '\0';
    sim_pictures_close(output);
    free(output->totals);
    return so_far;
}
