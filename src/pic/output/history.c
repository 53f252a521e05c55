#include "pic/output/history.h"

#include "pic/output/table.h"

#include <inttypes.h>

static void name_balance(FILE *file, const pic_deck *deck)
{
    for (int i = 0; i < deck->species_count; i++)
        fprintf(file, ",escaped_%s", deck->species[i].name);
    fputs(",radiated,left_behind,energy_balance", file);
}

static void write_header(FILE *file, const void *subject)
{
    const pic_deck *deck = subject;
    fputs("step,time", file);
    for (int i = 0; i < FIELD_COMPONENTS; i++)
        fprintf(file, ",energy_%s", field_names[i]);
    for (int i = 0; i < deck->species_count; i++)
        fprintf(file, ",kinetic_%s", deck->species[i].name);
    fputs(",energy_total,gauss_error", file);
    if (deck_has_walls(deck))
        name_balance(file, deck);
    for (int i = 0; i < 2 * deck->history.mode_count; i++) {
        const deck_mode *mode = &deck->history.modes[i / 2];
        fprintf(file, ",%s_%" PRId64 "_%" PRId64 "_%" PRId64 "_%s", field_names[mode->component], mode->waves[0],
                mode->waves[1], mode->waves[2], i % 2 ? "im" : "re");
    }
    for (int i = 0; i < FIELD_COMPONENTS * deck->probe_count; i++)
        fprintf(file, ",probe_%s_%s", deck->probes[i / FIELD_COMPONENTS].name, field_names[i % FIELD_COMPONENTS]);
    for (const deck_flux *flux = deck->fluxes; flux < deck->fluxes + deck->flux_count; flux++)
        fprintf(file, ",flux_%s_power,flux_%s_forward,flux_%s_backward", flux->name, flux->name, flux->name);
    fputc('\n', file);
}

martlet_status history_open(const pic_deck *deck, const char *folder, int64_t first_step, output_file *history)
{
    return table_open((table_request){folder, "history", write_header, deck, first_step}, history);
}

static void write_numbers(FILE *file, const double *values, int count)
{
    for (int i = 0; i < count; i++)
        fprintf(file, ",%.10g", values[i]);
}

/* Each row is committed, so that a run can be watched, and one that is killed leaves whole rows. */
martlet_status history_write(const pic_deck *deck, const pic_row *row, output_file *history)
{
    FILE *file = history->file;
    fprintf(file, "%" PRId64, row->step);
    write_numbers(file, &row->time, 1);
    write_numbers(file, row->field_energy, FIELD_COMPONENTS);
    write_numbers(file, row->kinetic, deck->species_count);
    write_numbers(file, (double[]){row->total_energy, row->gauss_error}, 2);
    if (deck_has_walls(deck)) {
        write_numbers(file, row->tallies + tally_of_escaped(deck, 0), deck->species_count);
        write_numbers(file, (double[]){row->tallies[TALLY_RADIATED], row->left_behind, row->balance}, 3);
    }
    write_numbers(file, row->modes, 2 * deck->history.mode_count);
    write_numbers(file, row->probes, FIELD_COMPONENTS * deck->probe_count);
    for (int64_t i = 0; i < deck->flux_count; i++) {
        write_numbers(file, &row->powers[i], 1);
        write_numbers(file, row->tallies + TALLY_FLUXES + 2 * i, 2);
    }
    fputc('\n', file);
    return output_file_commit(history);
}
