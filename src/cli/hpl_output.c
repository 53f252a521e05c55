#include "cli/hpl_output.h"

#include "base/units.h"
#include "cli/energy_text.h"
#include "martlet/version.h"

#include <inttypes.h>
#include <math.h>

#define HEAVY_RULE "================================================================================\n"
#define LIGHT_RULE "--------------------------------------------------------------------------------\n"

static void print_list(FILE *out, const lu_suite *suite, suite_list_id id)
{
    fprintf(out, "%-7s:", suite_list_name(id));
    for (int i = 0; i < suite->lists[id].count; i++)
        fprintf(out, "%8" PRId64 " ", suite->lists[id].values[i]);
    fputc('\n', out);
}

void hpl_print_header(FILE *out, const lu_suite *suite, const linpack_ranks *ranks)
{
    static const char *const methods[PRECISION_COUNT] = {
        "FP64 LU with partial pivoting",
        "FP32 LU with partial pivoting, refined to FP64",
        "HPL-MxP, LU without pivoting, refined to FP64",
    };
    fprintf(out, HEAVY_RULE "Martlet " MARTLET_VERSION " Linpack: %s\n" HEAVY_RULE "\n", methods[suite->precision]);
    print_list(out, suite, LIST_N);
    print_list(out, suite, LIST_NB);
    fprintf(out, "PMAP   : %s-major process mapping\n", suite->column_major ? "Column" : "Row");
    print_list(out, suite, LIST_P);
    print_list(out, suite, LIST_Q);
    fputs("\nThe variant code of a result repeats what was asked for. Every test really runs\n"
          "recursive panels, a look-ahead of one panel, a segmented ring or tree broadcast,\n"
          "and row swaps by a Bruck all-gather and a binomial scatter.\n\n",
          out);
    linpack_ranks_print(out, ranks);
    if (suite->threshold > 0)
        fprintf(out, "\nA test passes if its scaled residual, with eps = 2^-53, is below %g.\n\n", suite->threshold);
    else
        fputs("\nThe threshold is not positive, so no solution is checked.\n\n", out);
}

static void print_check(FILE *out, const lu_result *result)
{
    const lu_accuracy *accuracy = &result->accuracy;
    bool passed = result->verdict == VERDICT_PASSED;
    fprintf(out, LIGHT_RULE "||Ax-b||_oo/(eps*(||A||_oo*||x||_oo+||b||_oo)*N)= %16.8e ...... %s\n", accuracy->residual,
            passed ? "PASSED" : "FAILED");
    if (!passed)
        fprintf(out, "Infinity norms: Ax-b %g, A %g, x %g, b %g\n", accuracy->norm_r, accuracy->norm_a,
                accuracy->norm_x, accuracy->norm_b);
}

static void print_account(FILE *out, const lu_account *account)
{
    fprintf(out, "%-8s", "Stage");
    for (account_stage stage = 0; stage < STAGE_COUNT; stage++)
        fprintf(out, " %11s", account_stage_name(stage));
    fprintf(out, "\n%-8s", "GFLOP/s");
    for (account_stage stage = 0; stage < STAGE_COUNT; stage++)
        fprintf(out, " %11.1f", account->rates[stage] / 1e9);
    fprintf(out, "\n%-20s", "Lost");
    for (account_stage stage = STAGE_KERNEL; stage < STAGE_COUNT; stage++)
        fprintf(out, " %10.1f%%", 100 * account_loss(account, stage));
    double total = 0;
    for (processor_kind kind = 0; kind < PROCESSOR_KINDS; kind++)
        total += account->flops[kind];
    fputs("\nDone by:", out);
    for (processor_kind kind = 0; kind < PROCESSOR_KINDS; kind++)
        if (account->flops[kind] > 0)
            fprintf(out, "  %s %s (%.1f%%)", processor_kind_name(kind),
                    units_format_prefixed(account->flops[kind], 3, "FLOP").text, 100 * account->flops[kind] / total);
    fputc('\n', out);
}

void hpl_print_result(FILE *out, const lu_result *result)
{
    const lu_test *test = &result->test;
    char date[32];
    fputs(HEAVY_RULE "T/V                N    NB     P     Q               Time                 Gflops\n" LIGHT_RULE,
          out);
    fprintf(out, "%s%12" PRId64 " %5" PRId64 " %5d %5d %18.2f    %19.4e\n", test->code, test->n, test->nb, test->grid.p,
            test->grid.q, result->seconds, result->flop_rate / 1e9);
    fprintf(out, "HPL_pdgesv() start time %s\n", ctime_r(&result->started, date));
    fprintf(out, "HPL_pdgesv() end time   %s\n", ctime_r(&result->ended, date));
    if (result->verdict != VERDICT_UNCHECKED)
        print_check(out, result);
    int iterations = result->refinement.iterations;
    if (precision_refines(result->precision))
        fprintf(out, "Precision %s, %s %d iteration%s of GMRES. Not eligible for the TOP500.\n",
                precision_name(result->precision),
                result->verdict == VERDICT_FAILED ? "not converged after" : "refined in", iterations,
                iterations == 1 ? "" : "s");
    double peak = result->account.rates[STAGE_PEAK];
    fprintf(out, "Reached %.1f%% of the measured FMA peak of %.1f GFLOP/s.\n", 100 * result->flop_rate / peak,
            peak / 1e9);
    print_account(out, &result->account);
}

void hpl_print_energy(FILE *out, const lu_result *result, const energy_reading *energy)
{
    if (!isnan(energy->joules))
        fprintf(out, "Energy: %s: %.4g GFLOP/s per watt.\n", energy_describe(energy).text,
                result->flop_rate * result->seconds / energy->joules / 1e9);
}

static void print_tally(FILE *out, int64_t count, const char *outcome)
{
    fprintf(out, "         %6" PRId64 " tests %s\n", count, outcome);
}

void hpl_print_footer(FILE *out, const int64_t verdicts[VERDICT_KINDS])
{
    fprintf(out, HEAVY_RULE "\nFinished %6" PRId64 " tests with the following results:\n",
            verdicts[VERDICT_PASSED] + verdicts[VERDICT_FAILED] + verdicts[VERDICT_UNCHECKED]);
    if (verdicts[VERDICT_UNCHECKED] > 0)
        print_tally(out, verdicts[VERDICT_UNCHECKED], "completed without checking,");
    else
        print_tally(out, verdicts[VERDICT_PASSED], "completed and passed residual checks,");
    if (verdicts[VERDICT_UNCHECKED] == 0 || verdicts[VERDICT_FAILED] > 0)
        print_tally(out, verdicts[VERDICT_FAILED], "completed and failed residual checks,");
    print_tally(out, 0, "skipped because of illegal input values."); /* such values are refused before any test */
    fputs(LIGHT_RULE "\nEnd of Tests.\n" HEAVY_RULE, out);
}
