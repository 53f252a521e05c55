/* An analysis of runs, as text; and the options that limit its recommendation. */
#include "base/units.h"
#include "cli/zplot_output.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

enum { MOST_LISTED_POINTS = 200 };

__attribute__((format(printf, 3, 4))) static void append(setting_text *name, const char *joint, const char *format, ...)
{
    size_t used = strlen(name->text);
    snprintf(name->text + used, sizeof name->text - used, "%s", used > 0 ? joint : "");
    used = strlen(name->text);
    va_list arguments;
    va_start(arguments, format);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): misled where a file is built for two targets
    vsnprintf(name->text + used, sizeof name->text - used, format, arguments);
    va_end(arguments);
}

setting_text zplot_name_setting(const char *series, const operating_point *point)
{
    setting_text name = {""};
    append(&name, "", "%s", series);
    if (*point->setting)
        append(&name, ", ", "%s", point->setting);
    if (point->cores > 0)
        append(&name, ", ", "%.0f core%s", point->cores, point->cores == 1 ? "" : "s");
    if (point->ghz > 0)
        append(&name, point->cores > 0 ? " at " : ", ", "%.4g GHz", point->ghz);
    if (!*name.text)
        append(&name, "", "the one run");
    return name;
}

/* Such as "save 12% of the energy for 8% more time". */
static setting_text name_trade(const operating_point *choice, const operating_point *fastest)
{
    double saving = 100 * (1 - choice->joules / fastest->joules);
    double delay = 100 * (choice->seconds / fastest->seconds - 1);
    setting_text trade = {""};
    append(&trade, "", "%s %.1f%% %s energy for %.1f%% %s time", saving >= 0 ? "saves" : "takes", fabs(saving),
           saving >= 0 ? "of the" : "more", fabs(delay), delay >= 0 ? "more" : "less");
    return trade;
}

static void print_cell(int width, bool is_known, const char *format, double value)
{
    char text[32] = "-";
    if (is_known)
        snprintf(text, sizeof text, format, value);
    printf("%*s", width, text);
}

/* Of very many points, only those on the Pareto front are listed. */
void zplot_print_runs(const energy_series *series, const study_analysis *analysis)
{
    printf("%6s%8s%6s%12s%13s%11s%8s\n", "cores", "GHz", "runs", "time [s]", "energy [J]", "power [W]", "spread");
    for (const operating_point *point = series->points; point < series->points + series->count; point++) {
        bool is_on_front = analysis && analysis_is_on_front(analysis, point);
        if (analysis && series->count > MOST_LISTED_POINTS && !is_on_front)
            continue;
        bool has_energy = !isnan(point->joules);
        print_cell(6, point->cores > 0, "%.0f", point->cores);
        print_cell(8, point->ghz > 0, "%.4g", point->ghz);
        print_cell(6, point->runs > 0, "%.0f", point->runs);
        print_cell(12, true, "%.6g", point->seconds);
        print_cell(13, has_energy, "%.7g", point->joules);
        print_cell(11, has_energy, "%.5g", point_watts(point));
        print_cell(8, has_energy && point->runs > 1, "%.1f%%", 100 * point->spread);
        printf("%s%s%s\n",
               is_on_front       ? " *"
               : *point->setting ? "  "
                                 : "",
               *point->setting ? " " : "", point->setting);
    }
    if (analysis)
        printf("* is on the Pareto front%s.\n",
               series->count > MOST_LISTED_POINTS ? "; the other points are not listed" : "");
}

static void print_model(const series_analysis *one)
{
    if (one->obstacle) {
        printf("Model        : none, as %s\n", one->obstacle);
        return;
    }
    const model_traits *traits = &one->traits;
    printf("Model        : held-out error of energy %.1f%%\n", 100 * one->model.holdout_error);
    printf("  Time       : %s\n", traits->time_form);
    if (traits->power_form)
        printf("  Power      : %s\n", traits->power_form);
    printf("  Base power : %s\n", units_format_prefixed(traits->base_watts, 3, "W").text);
    if (isnan(traits->core_watts))
        return;
    printf("  A core     : %s", units_format_prefixed(traits->core_watts, 3, "W").text);
    if (one->model.ghz > 0)
        printf(" at %.4g GHz", one->model.ghz);
    if (isnan(traits->saturation_cores))
        printf("\n  Saturation : not within %.0f cores\n", one->model.cores);
    else
        printf("\n  Saturation : from %.0f cores\n", traits->saturation_cores);
}

static void print_point(const char *title, const operating_point *point, const char *remark)
{
    printf("%-13s: %s: %s in %s, at %s%s\n", title, zplot_name_setting("", point).text,
           units_format_prefixed(point->joules, 5, "J").text, units_format_prefixed(point->seconds, 5, "s").text,
           units_format_prefixed(point_watts(point), 4, "W").text, remark);
}

static void print_series(const study_analysis *analysis, const series_analysis *one, const model_queries *queries)
{
    static const char *const titles[GOAL_COUNT] = {"Least energy", "Least EDP", "Least time"};
    static const char *const origins[ORIGIN_KINDS] = {"Measured time and energy", "Measured time, and modelled energy",
                                                      "Simulated time and energy"};
    const energy_series *series = one->series;
    printf("%s%s%s:\n", analysis->is_textbook ? "Modelled time and energy" : origins[series->origin],
           *series->name ? " of " : "", series->name);
    zplot_print_runs(series, analysis);
    putchar('\n');
    if (!analysis->is_textbook)
        print_model(one);
    for (advice_goal goal = 0; goal < GOAL_COUNT; goal++)
        print_point(titles[goal], &one->advice.best[goal], one->advice.best[goal].runs > 0 ? "" : " (model)");
    for (int64_t i = 0; i < queries->count && !one->obstacle; i++) {
        operating_point point = model_predict(&one->model, queries->settings[i].cores, queries->settings[i].ghz);
        bool is_inside = analysis->is_textbook || series_surrounds(series, point.cores, point.ghz);
        print_point("At", &point, is_inside ? " (model)" : " (model, outside the measured range)");
    }
    putchar('\n');
}

static void print_recommendation(const study_analysis *analysis)
{
    const series_analysis *chosen = analysis_choice(analysis);
    if (!chosen) {
        printf("Recommended  : nothing, as no setting keeps within the limits\n");
        return;
    }
    const operating_point *choice = &chosen->advice.choice;
    const series_analysis *quickest = analysis_best(analysis, GOAL_TIME);
    const operating_point *fastest = &quickest->advice.best[GOAL_TIME];
    bool has_versions = analysis->study.count > 1;
    printf("Recommended  : %s", zplot_name_setting(has_versions ? chosen->series->name : "", choice).text);
    if (choice->seconds == fastest->seconds && choice->joules == fastest->joules)
        printf(", which is also the fastest");
    else
        printf(", which %s than the fastest (%s)", name_trade(choice, fastest).text,
               zplot_name_setting(has_versions ? quickest->series->name : "", fastest).text);
    if (choice->runs == 0 || fastest->runs == 0)
        printf(", by the model");
    else if (chosen->series->origin != ORIGIN_MEASURED)
        printf(", as %s", origin_name(chosen->series->origin));
    putchar('\n');
}

void zplot_print(const study_analysis *analysis, const model_queries *queries)
{
    for (int i = 0; i < analysis->study.count; i++)
        print_series(analysis, &analysis->series[i], queries);
    print_recommendation(analysis);
}

martlet_status zplot_parse_slowdown(const char *text, advice_limits *limits)
{
    char number[32];
    int length = (int)strcspn(text, "%");
    snprintf(number, sizeof number, "%.*s", length, text);
    if (strcmp(text + length, "%") != 0 || units_parse_number(number, &limits->slowdown) != MARTLET_OK ||
        limits->slowdown < 0)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "\"%.40s\" is not a percentage such as 5%%", text);
    limits->slowdown /= 100;
    limits->has_slowdown = true;
    return MARTLET_OK;
}

martlet_status zplot_parse_power_cap(const char *text, advice_limits *limits)
{
    MARTLET_TRY(units_parse_quantity(text, QUANTITY_WATTS, &limits->watts));
    return limits->watts > 0 ? MARTLET_OK : MARTLET_FAIL(MARTLET_BAD_INPUT, "the cap must be above 0 W");
}
