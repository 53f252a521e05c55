/* The model, against the textbook and against made-up chips whose laws are none of its own. */
#include "energy/model/advice.h"
#include "support/test.h"

enum { MOST_CORES = 24, CLOCKS = 11 };

/* Up to a hard limit of bandwidth, with a voltage that is linear in the clock. */
typedef struct {
    double serial, limit, base, leakage, switching, voltage_slope;
} made_up_chip;

static operating_point run_on(const made_up_chip *chip, double cores, double ghz)
{
    double seconds = 100 * (chip->serial / ghz + fmax(1 / (cores * ghz), 1 / chip->limit));
    double voltage = 0.7 + chip->voltage_slope * ghz;
    double watts = chip->base + cores * (chip->leakage * voltage + chip->switching * ghz * voltage * voltage);
    return (operating_point){cores, ghz, "", seconds, seconds * watts, 1};
}

static made_up_chip random_chip(test_random *random)
{
    made_up_chip chip = {.serial = 0.04 * random_unit(random)};
    chip.limit = 15 + 100 * random_unit(random);
    chip.base = 20 + 80 * random_unit(random);
    chip.leakage = random_unit(random);
    chip.switching = 0.5 + random_unit(random);
    chip.voltage_slope = 0.05 + 0.15 * random_unit(random);
    return chip;
}

/* The default sweep's settings, with 1% of noise. */
static energy_series sample(const made_up_chip *chip, test_random *random, operating_point points[20])
{
    static const double cores[] = {1, 2, 7, 14, MOST_CORES};
    static const double clocks[] = {1, 1.7, 2.3, 3};
    for (int i = 0; i < 20; i++) {
        points[i] = run_on(chip, cores[i / 4], clocks[i % 4]);
        points[i].seconds *= 0.99 + 0.02 * random_unit(random);
        points[i].joules *= 0.99 + 0.02 * random_unit(random);
    }
    return (energy_series){.points = points, .count = 20};
}

TEST(the_textbook_gives_its_known_values)
{
    textbook_chip chip = {9, 1, 1, INFINITY};
    energy_model model = model_textbook(chip);
    assert_near(textbook_best_clock(chip, 1), 3, 1e-12);
    assert_near(textbook_best_clock(chip, 4), 1.5, 1e-12);
    assert_near(model_predict(&model, 1, 3).joules, 7, 1e-12);
    assert_near(model_predict(&model, 4, 1.5).joules, 4, 1e-12);
    assert_near(model_predict(&model, 12, 4).joules, 5.1875, 1e-12);
    model = model_textbook((textbook_chip){9, 1, 1, 6});
    assert_near(model_predict(&model, 3, 2).seconds, 1.0 / 6, 1e-12);
    assert_near(model_predict(&model, 12, 4).seconds, 1.0 / 6, 1e-12);
}

TEST(a_fit_to_the_textbook_recovers_it)
{
    energy_model truth = model_textbook((textbook_chip){9, 1, 1, INFINITY});
    operating_point points[9];
    for (int i = 0; i < 9; i++)
        points[i] = model_predict(&truth, (double[]){1, 2, 4}[i / 3], (double[]){1, 2.5, 4}[i % 3]);
    energy_series series = {.points = points, .count = 9};
    energy_model model;
    assert_ok(model_fit(&series, &model));
    model_traits traits = model_describe(&model, &series);
    assert_near(traits.base_watts, 9, 0.05);
    assert_near(traits.core_watts, 20, 0.05);
    assert_true(isnan(traits.saturation_cores));
    operating_point best = advice_find(&series, &model, &(advice_limits){0}, INFINITY).best[GOAL_ENERGY];
    assert_near(best.cores, 4, 0);
    assert_near(best.ghz, 1.5, 1e-9);
    assert_near(best.joules, 4, 0.01);
    model_destroy(&model);
}

TEST(unseen_settings_of_random_chips_are_predicted_and_well_chosen)
{
    enum { TRIALS = 12 };
    test_random random = {21};
    double mean_regret = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        made_up_chip chip = random_chip(&random);
        operating_point points[20];
        energy_series series = sample(&chip, &random, points);
        energy_model model;
        assert_ok(model_fit(&series, &model));
        double error = 0;
        double least = INFINITY;
        for (int i = 0; i < MOST_CORES * CLOCKS; i++) {
            operating_point truth = run_on(&chip, 1 + i % MOST_CORES, 1 + 0.2 * floor((double)i / MOST_CORES));
            error += fabs(model_predict(&model, truth.cores, truth.ghz).joules / truth.joules - 1);
            least = fmin(least, truth.joules);
        }
        assert_near(error / (MOST_CORES * CLOCKS), 0, 0.04);
        assert_near(model_predict(&model, 7, 2.3).joules / points[10].joules, 1, 1e-6);
        operating_point choice = advice_find(&series, &model, &(advice_limits){0}, INFINITY).choice;
        mean_regret += (run_on(&chip, choice.cores, choice.ghz).joules / least - 1) / TRIALS;
        model_destroy(&model);
    }
    assert_near(mean_regret, 0, 0.02);
}

TEST(advice_keeps_to_its_limits_and_to_the_measured_range)
{
    test_random random = {8};
    made_up_chip chip = {0, 20, 40, 0.5, 1, 0.15};
    operating_point points[20];
    energy_series series = sample(&chip, &random, points);
    series.count = 18; /* so the most cores were never run at a high clock */
    energy_model model;
    assert_ok(model_fit(&series, &model));
    assert_near(model_describe(&model, &series).saturation_cores, 7, 2);
    assert_false(series_surrounds(&series, 20, 2.5));
    for (int trial = 0; trial < 30; trial++) {
        advice_limits limits = {
            .watts = 35 + 60 * random_unit(&random), .clocks = (double[]){0.5, 1.35, 9}, .clock_count = 3};
        double most_seconds = 5 + 10 * random_unit(&random);
        energy_advice advice = advice_find(&series, &model, &limits, most_seconds);
        const operating_point *choice = &advice.choice;
        assert_true(advice.has_choice || limits.watts < 70);
        if (advice.has_choice)
            assert_true(choice->seconds <= most_seconds && point_watts(choice) <= limits.watts &&
                        series_surrounds(&series, choice->cores, choice->ghz) &&
                        (choice->runs > 0 || choice->ghz == 1.35));
    }
    model_destroy(&model);
}

static operating_point run_on_gpu(double ghz)
{
    double voltage = 1 + 1.2 * fmax(0, ghz - 0.95);
    return (operating_point){0, ghz, "", 1 / ghz, (40 + 60 * ghz * voltage * voltage) / ghz, 1};
}

TEST(a_gpu_is_best_at_its_voltage_knee)
{
    operating_point points[7];
    for (int i = 0; i < COUNT_OF(points); i++)
        points[i] = run_on_gpu(0.45 + 0.15 * i);
    energy_series series = {.points = points, .count = COUNT_OF(points)};
    energy_model model;
    assert_ok(model_fit(&series, &model));
    assert_string_equal(model_describe(&model, &series).power_form, "a voltage knee");
    assert_near(advice_find(&series, &model, &(advice_limits){0}, INFINITY).choice.ghz, 0.95, 0.051);
    model_destroy(&model);
}

TEST(any_positive_data_give_a_finite_model)
{
    test_random random = {2};
    for (int trial = 0; trial < 12; trial++) {
        operating_point points[8];
        energy_series series = {.points = points, .count = random_between(&random, 3, 8)};
        for (int i = 0; i < series.count; i++) {
            points[i] = (operating_point){1 + 3 * i, 1 + random_unit(&random), "", exp(10 * random_unit(&random))};
            points[i].joules = exp(10 * random_unit(&random));
        }
        energy_model model;
        assert_ok(model_fit(&series, &model));
        assert_true(isfinite(model_predict(&model, 3, 1.5).joules) && model.holdout_error > 0.05);
        model_destroy(&model);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_textbook_gives_its_known_values),
        cmocka_unit_test(a_fit_to_the_textbook_recovers_it),
        cmocka_unit_test(unseen_settings_of_random_chips_are_predicted_and_well_chosen),
        cmocka_unit_test(advice_keeps_to_its_limits_and_to_the_measured_range),
        cmocka_unit_test(a_gpu_is_best_at_its_voltage_knee),
        cmocka_unit_test(any_positive_data_give_a_finite_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
