/* The machine file that a calibration writes. Every line with a figure says whether it was measured or assumed. */
#include "predict/calibrate/calibration.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>

static const double assumed_idle_core_watts = 3, assumed_busy_core_watts = 7;

__attribute__((format(printf, 3, 4))) static void put(FILE *out, const char *comment, const char *format, ...)
{
    enum { COMMENT_COLUMN = 64 };
    va_list arguments;
    va_start(arguments, format);
    int used = vfprintf(out, format, arguments);
    va_end(arguments);
    fprintf(out, "%*s-- %s\n", (int)max64(COMMENT_COLUMN - used, 1), "", comment);
}

/* So that a name can end neither a string nor a comment. */
static void put_name(FILE *out, const char *name)
{
    for (int i = 0; name[i] && i < SCRIPT_NAME_BYTES - 1; i++)
        fputc(isprint((unsigned char)name[i]) && name[i] != '"' && name[i] != '\\' ? name[i] : '?', out);
}

static void put_kernels(FILE *out, const machine_cpu *cpu)
{
    put(out, "measured: scattered rows of a matrix", "        row_copy = \"%.4g GB/s\",", cpu->row_copy / 1e9);
    put(out, "Linpack's kernels, by block size", "        linpack = {");
    for (const linpack_rates *row = cpu->linpack; row < cpu->linpack + cpu->linpack_count; row++)
        put(out, "measured",
            "            { nb = %d, update = \"%.4g GFLOP/s\", panel = \"%.4g GFLOP/s\", solve = \"%.4g GFLOP/s\" },",
            (int)row->nb, row->update / 1e9, row->panel / 1e9, row->solve / 1e9);
    fputs("        },\n", out);
    put(out, "what a step of the plasma code costs one core", "        plasma = {");
    for (const plasma_costs *row = cpu->plasma; row < cpu->plasma + cpu->plasma_count; row++) {
        put(out, "measured", "            { dims = %d, shape = \"%s\", cell = \"%.4g ns\", particle = \"%.4g ns\",",
            (int)row->dims, shape_names[row->shape], row->cell * 1e9, row->particle * 1e9);
        put(out, "measured",
            "              crossing = \"%.4g ns\", measured_cell = \"%.4g ns\", measured_particle = \"%.4g ns\" },",
            row->crossing * 1e9, row->measured_cell * 1e9, row->measured_particle * 1e9);
    }
    fputs("        },\n", out);
    put(out, "measured: one pair of particles", "        collision = \"%.4g ns\",", cpu->collision * 1e9);
}

static void put_power(FILE *out, const node_figures *kind)
{
    const machine_cpu *cpu = &kind->node.cpu;
    bool is_measured = kind->idle_watts > 0 && kind->busy_watts > kind->idle_watts;
    double cores = (double)cpu->cores;
    double core_watts = is_measured ? (kind->busy_watts - kind->idle_watts) / cores : assumed_busy_core_watts;
    put(out, "W = w0 + busy cores * (w1 f + w2 f^2), f in GHz", "        power = {");
    put(out, is_measured ? "measured: the idle node" : "assumed: 3 W a core, as no counter could be read",
        "            w0 = \"%.4g W\",", is_measured ? kind->idle_watts : assumed_idle_core_watts * cores);
    put(out, is_measured ? "measured in sum; its split is assumed" : "assumed: 7 W a busy core at this clock",
        "            w1 = %.4g, w2 = %.4g,", core_watts / 4 / cpu->ghz, core_watts * 3 / 4 / (cpu->ghz * cpu->ghz));
    fputs("        },\n", out);
}

static void put_accelerators(FILE *out, const machine_node *node)
{
    if (node->accelerator_count == 0)
        return;
    put(out, "measured: all together, with the matrix on the host", "    dgemm = \"%.4g GFLOP/s\",", node->dgemm / 1e9);
    put(out, "give each a power = { idle = ..., busy = ... }", "    accelerators = {");
    for (const machine_accelerator *one = node->accelerators; one < node->accelerators + node->accelerator_count;
         one++) {
        fputs("        { name = \"", out);
        put_name(out, one->name);
        fputs("\",\n", out);
        put(out, "measured", "          count = %d, memory = \"%.4g GiB\", host_link = \"%.4g GB/s\",", (int)one->count,
            one->memory / (1 << 30), one->host_link / 1e9);
        put(out, "measured", "          peak = \"%.4g GFLOP/s\", dgemm = \"%.4g GFLOP/s\" },", one->peak / 1e9,
            one->dgemm / 1e9);
    }
    fputs("    },\n", out);
}

static void put_node(FILE *out, const node_figures *kind, int index)
{
    const machine_node *node = &kind->node;
    const machine_cpu *cpu = &node->cpu;
    char suffix[16] = "";
    if (index > 0)
        snprintf(suffix, sizeof suffix, "%d", index + 1);
    fputs("\n-- ", out);
    put_name(out, kind->rank.processor);
    fprintf(out, ", with %s kernels\nnode {\n    name = \"", isa_name(kind->rank.isa));
    put_name(out, kind->rank.host);
    fputs("\",\n", out);
    put(out, "measured", "    count = param(\"nodes%s\", %lld),", suffix, (long long)node->count);
    put(out, "measured: what was free", "    memory = \"%.4g GiB\",", node->memory / (1 << 30));
    put(out, "rates are of all its cores together", "    cpu = {");
    put(out, "measured", "        cores = %lld,", (long long)cpu->cores);
    put(out, "measured", "        reference_clock = \"%.3g GHz\",", cpu->ghz);
    put(out, "assumed: arithmetic scales with it", "        clock = param(\"clock%s\", \"%.3g GHz\"),", suffix,
        cpu->ghz);
    put(out, "measured", "        peak = \"%.4g GFLOP/s\", dgemm = \"%.4g GFLOP/s\",", cpu->peak / 1e9,
        cpu->dgemm / 1e9);
    put(out, "measured: a copy, read and written", "        bandwidth = \"%.4g GB/s\",", cpu->bandwidth / 1e9);
    put_kernels(out, cpu);
    put_power(out, kind);
    fputs("    },\n", out);
    put_accelerators(out, node);
    fputs("}\n", out);
}

/* The measured latency is split: a quarter for each of the two links through a router, and half for the interface. */
static void put_network(FILE *out, machine_path path, int64_t nodes)
{
    const char *origin = path.bandwidth > 0 ? "measured between two nodes" : "assumed: the job had only one node";
    path = path.bandwidth > 0 ? path : (machine_path){1e-6, 25e9};
    fputs("\nnetwork {\n", out);
    put(out, "assumed", "    topology = \"fat-tree\", radix = param(\"radix\", 40), taper = param(\"taper\", 1),");
    put(out, origin, "    bandwidth = param(\"link\", \"%.4g Gbit/s\"),", path.bandwidth * 8 / 1e9);
    put(out, origin, "    hop_latency = \"%.4g ns\", nic = { overhead = \"%.4g ns\" },", path.latency / 4 * 1e9,
        path.latency / 2 * 1e9);
    put(out, "assumed", "    packet = \"4096 B\",");
    fputs("    power = {\n", out);
    put(out, "assumed: 3 W for each node that a router serves",
        "        router = 3 * math.min(param(\"nodes\", %lld), 40),", (long long)nodes);
    put(out, "assumed", "        link_active = \"4 W\", link_idle = \"0.4 W\",");
    put(out, "assumed", "        low_power_idle = param(\"low_power_idle\", false),");
    put(out, "assumed", "        idle_after = param(\"idle_after\", \"10 us\"), sleep = \"3 us\", wake = \"5 us\",");
    fputs("    },\n}\n", out);
}

void figures_write_machine(const machine_figures *machine, FILE *out)
{
    fputs("-- Written by martlet calibrate. Edit it, or use --set on a param, to describe another machine:\n"
          "--   martlet predict THIS_FILE linpack --set nodes=64,256 --set link=400Gbit/s\n",
          out);
    for (int kind = 0; kind < machine->kind_count; kind++)
        put_node(out, &machine->kinds[kind], kind);
    bool shares_a_host = machine->between_nodes.bandwidth == 0 && machine->kind_count > 1;
    put_network(out, shares_a_host ? machine->within_node : machine->between_nodes, machine->kinds->node.count);
    bool is_measured = machine->within_node.bandwidth > 0;
    machine_path path = is_measured ? machine->within_node : MACHINE_DEFAULT_MPI.within_node;
    fputs("\nmpi {\n", out);
    put(out, is_measured ? "measured" : "assumed: no node had two ranks",
        "    within_node = { latency = \"%.4g ns\", bandwidth = \"%.4g GB/s\" },", path.latency * 1e9,
        path.bandwidth / 1e9);
    fputs("}\n", out);
}
