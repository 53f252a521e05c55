#include "report/boxfish.h"

/* Boxfish draws three dimensions or five, so a grid of fewer is given flat ones. */
static int shown_dims(const network_map *map)
{
    return map->dims <= 3 ? 3 : map->dims <= 5 ? 5 : map->dims;
}

static char axis_name(const network_map *map, int axis)
{
    return (char)((map->dims <= 3 ? 'x' : 'a') + axis);
}

static uint32_t coordinate(const network_map *map, int64_t router, int axis)
{
    return axis < map->dims ? map->places[router * map->dims + axis] : 0;
}

/* Each format may show the axis's name twice. */
static void write_axes(FILE *out, const network_map *map, const char *format, const char *between)
{
    for (int axis = 0; axis < shown_dims(map); axis++) {
        fputs(axis > 0 ? between : "", out);
        fprintf(out, format, axis_name(map, axis), axis_name(map, axis));
    }
}

static void write_place(FILE *out, const network_map *map, int64_t router)
{
    for (int axis = 0; axis < shown_dims(map); axis++)
        fprintf(out, " %u", coordinate(map, router, axis));
}

static void write_meta(FILE *out, const boxfish_run *run)
{
    const network_map *map = run->map;
    fprintf(out, "hardware:\n  type: %s\n  network: %s\n  nodes: %lld\n  coords: [", map->dims <= 3 ? "bgp" : "bgq",
            map->topology, (long long)map->routers);
    write_axes(out, map, "%c", ", ");
    fputs("]\n  coords_table: boxfish_nodes.yaml\n  link_coords_table: boxfish_links.yaml\n  dim:\n", out);
    for (int axis = 0; axis < shown_dims(map); axis++)
        fprintf(out, "    %c: %u\n", axis_name(map, axis), coordinate(map, map->routers - 1, axis) + 1);
    fputs("  source_coords:\n", out);
    write_axes(out, map, "    %c: s%c\n", "");
    fputs("  destination_coords:\n", out);
    write_axes(out, map, "    %c: t%c\n", "");
    fputs("---\n{filetype: table, filename: boxfish_nodes.yaml, domain: HW, type: NODE, field: nodeid, flags: 0}\n"
          "---\n{filetype: table, filename: boxfish_links.yaml, domain: HW, type: LINK, field: linkid, flags: 0}\n"
          "---\n{filetype: projection, type: file, filename: boxfish_ranks.yaml, flags: 0,\n"
          " subdomain: [{domain: HW, type: NODE, field: nodeid}, {domain: COMM, type: RANK, field: mpirank}]}\n"
          "---\n{filetype: projection, type: node link, node_policy: Source, link_policy: Source, flags: 0,\n"
          " subdomain: [{domain: HW, type: NODE, field: nodeid}, {domain: HW, type: LINK, field: linkid}]}\n...\n",
          out);
}

static void write_nodes(FILE *out, const boxfish_run *run)
{
    fputs("---\n- [nodeid, int32]\n", out);
    write_axes(out, run->map, "- [%c, int32]\n", "");
    fputs("- [router_watts, float64]\n...\n", out);
    for (int64_t router = 0; router < run->map->routers; router++) {
        fprintf(out, "%lld", (long long)router);
        write_place(out, run->map, router);
        fprintf(out, " %.6g\n", run->router_watts[router]);
    }
}

static void write_links(FILE *out, const boxfish_run *run)
{
    const network_map *map = run->map;
    fputs("---\n- [linkid, int32]\n", out);
    write_axes(out, map, "- [s%c, int32]\n", "");
    write_axes(out, map, "- [t%c, int32]\n", "");
    fputs("- [load, float64]\n- [idle_share, float64]\n- [watts, float64]\n...\n", out);
    for (int64_t link = 0; link < map->routers * map->degree; link++) {
        if (map->far_ends[link] < 0)
            continue;
        const float *shown = run->links + link * SHOWN_VALUES;
        fprintf(out, "%lld", (long long)link);
        write_place(out, map, link / map->degree);
        write_place(out, map, map->far_ends[link]);
        fprintf(out, " %.6g %.6g %.6g\n", shown[SHOWN_LOAD], shown[SHOWN_IDLE], shown[SHOWN_WATTS]);
    }
}

static void write_ranks(FILE *out, const boxfish_run *run)
{
    fputs("---\n- [mpirank, int32]\n- [nodeid, int32]\n...\n", out);
    for (int64_t rank = 0; rank < run->ranks; rank++)
        fprintf(out, "%lld %d\n", (long long)rank, run->node_of_rank[rank]);
}

martlet_status boxfish_write(const boxfish_run *run, const char *folder, output_file files[BOXFISH_FILES])
{
    static const struct {
        const char *stem;
        void (*write_body)(FILE *, const boxfish_run *);
    } parts[BOXFISH_FILES] = {
        {"boxfish_nodes", write_nodes},
        {"boxfish_links", write_links},
        {"boxfish_ranks", write_ranks},
        {"boxfish_meta", write_meta},
    };
    for (int i = 0; i < BOXFISH_FILES; i++) {
        MARTLET_TRY(output_file_open_as(folder, parts[i].stem, "yaml", &files[i]));
        fputs("---\nkey: MARTLET_SIM\n", files[i].file);
        parts[i].write_body(files[i].file, run);
    }
    return MARTLET_OK;
}
