/*
 * Linpack's results in the form that scripts written for HPL parse. Some match any line with four integers and two
 * decimals in a row, or grep for the column titles or the verdict, so no line of our own may have those.
 */
#ifndef MARTLET_CLI_HPL_OUTPUT_H
#define MARTLET_CLI_HPL_OUTPUT_H

#include "cli/linpack_ranks.h"
#include "energy/reading.h"
#include "linpack/benchmark.h"

void hpl_print_header(FILE *out, const lu_suite *suite, const linpack_ranks *ranks);
void hpl_print_result(FILE *out, const lu_result *result);
void hpl_print_energy(FILE *out, const lu_result *result, const energy_reading *energy);
void hpl_print_footer(FILE *out, const int64_t verdicts[VERDICT_KINDS]);

#endif
