/* The initial state, against the moments and fields that theory gives. */
#include "pic/fourier.h"
#include "pic/trial.h"

typedef struct {
    double u[3], u_squared[3], u_times_next[3], gamma;
} moments;

/* Of ten cells of neutral particles with these further keys; a later key overrides an earlier. */
static moments moments_of(const char *keys)
{
    deck_text deck;
    snprintf(deck.text, sizeof deck.text,
             "grid { cells = 10, size = 1 } time { steps = 0 }\n"
             "species { name = 'n', charge = 0, mass = 2, density = 1, per_cell = 20000, %s }",
             keys);
    plasma_trial trial = {deck.text};
    trial_open(&trial);
    int64_t count = 0;
    plain_particle *particles = trial_particles(&trial, 0, &count);
    moments mean = {0};
    for (int64_t i = 0; i < count; i++) {
        const double *u = particles[i].u;
        for (int axis = 0; axis < 3; axis++) {
            mean.u[axis] += u[axis] / (double)count;
            mean.u_times_next[axis] += u[axis] * u[(axis + 1) % 3] / (double)count;
            mean.u_squared[axis] += u[axis] * u[axis] / (double)count;
        }
        mean.gamma += hypot(hypot(1, u[0]), hypot(u[1], u[2])) / (double)count;
    }
    free(particles);
    trial_close(&trial);
    return mean;
}

static void assert_gaussian(moments mean, double tolerance)
{
    const double spread[] = {0.1, 0.2, 0.3};
    const double drift[] = {0, 0, 0.5};
    for (int axis = 0; axis < 3; axis++) {
        assert_near(mean.u[axis], drift[axis], tolerance * spread[axis]);
        assert_near(sqrt(mean.u_squared[axis] - pow(mean.u[axis], 2)), spread[axis], tolerance * spread[axis]);
        assert_near(mean.u_times_next[axis], 0, 2 * tolerance * spread[axis] * spread[(axis + 1) % 3]);
    }
}

TEST(gaussian_momenta_have_their_spread_and_drift)
{
    assert_gaussian(moments_of("thermal = {0.1, 0.2, 0.3}, drift = {0, 0, 0.5}"), 0.01);
    for (int per_cell = 4; per_cell <= 40; per_cell++) {
        char keys[128];
        snprintf(keys, sizeof keys, "thermal = {0.1, 0.2, 0.3}, drift = {0, 0, 0.5}, load = 'quiet', per_cell = %d",
                 per_cell);
        assert_gaussian(moments_of(keys), 1e-6);
    }
}

/* With T = m, the enthalpy is h = K3(1) / K2(1). At a bulk U and Gamma, <u> = h U and <gamma> = h Gamma - 1 / Gamma. */
TEST(juttner_momenta_have_their_enthalpy_at_rest_and_drifting)
{
    const double enthalpy = 7.101262825 / 1.624838899;
    assert_near(moments_of("temperature = 2").gamma, enthalpy - 1, 0.015);
    assert_near(moments_of("temperature = 2, load = 'quiet'").gamma, enthalpy - 1, 0.001);
    assert_near(moments_of("temperature = 2e-4, load = 'quiet'").u_squared[1], 1e-4, 5e-7);
    const char *const drifting[] = {"temperature = 2, drift = {2, -2, 0}",
                                    "temperature = 2, drift = {2, -2, 0}, load = 'quiet'"};
    for (int i = 0; i < COUNT_OF(drifting); i++) {
        moments mean = moments_of(drifting[i]);
        assert_near(mean.u[0], 2 * enthalpy, 0.05);
        assert_near(mean.u[1], -2 * enthalpy, 0.05);
        assert_near(mean.u[2], 0, 0.03);
        assert_near(mean.gamma, 3 * enthalpy - 1.0 / 3, 0.07);
    }
}

/* rho = -0.1 sin(k.x) gives E = 0.1 k cos(k.x) / k^2. */
TEST(the_field_of_the_initial_charge_is_solved_for_over_a_background)
{
    plasma_trial trial = {"grid { cells = {53, 48}, size = {2 * math.pi, math.pi} } time { steps = 0 }\n"
                          "species { name = 'e', charge = -1, mass = 1, per_cell = 64, load = 'quiet',\n"
                          "          density = function(x, y) return 1 + 0.1 * math.sin(x + 2 * y) end }\n"
                          "history { modes = {{'ey', 1, 1}} }"};
    trial_run(&trial);
    assert_near(trial.rows[0].mode[0], 0.1 * 2 / 5, 1e-4);
    assert_near(trial.rows[0].mode[1], 0, 1e-4);
    assert_near(trial.simulation.ledger.background, 1, 1e-5);
    assert_true(trial.result.gauss_error < 1e-5);
    trial_close(&trial);
}

TEST(species_on_top_of_each_other_need_no_field)
{
    plasma_trial trial = {"grid { cells = {9, 9, 9}, size = {1, 1, 1} } time { steps = 0 }\n"
                          "species { name = 'e', charge = -1, mass = 1, density = 1, per_cell = 5 }\n"
                          "species { name = 'i', charge = 2, mass = 9, density = 0.5, positions = 'e' }"};
    trial_run(&trial);
    assert_false(trial.simulation.field_was_solved);
    assert_near(trial.rows[0].total_energy, 0, 0);
    trial_close(&trial);
}

TEST(a_mode_has_the_waves_amplitude_and_phase_and_the_energy_is_its_integral)
{
    plasma_trial trial = {"grid { cells = {20, 30}, size = {2 * math.pi, 2 * math.pi} } time { steps = 0 }\n"
                          "fields { B = function(x, y) return 0, 0, 3 * math.sin(2 * x - y) end }\n"
                          "history { modes = {{'bz', 2, -1, 0}} }"};
    trial_run(&trial);
    assert_near(trial.rows[0].mode[0], 0, 1e-6);
    assert_near(trial.rows[0].mode[1], -3, 1e-6);
    assert_near(trial.rows[0].total_energy, 9 * M_PI * M_PI, 1e-4);
    trial_close(&trial);
}

/* In a box of 2 by 2, whose first tile spans 0 to 1 each way. */
static void open_profile(plasma_trial *trial, deck_text *deck, const char *body)
{
    *deck = deck_format("grid { cells = {8, 8}, size = {2, 2}, tile = {4, 4} } time { steps = 0 }\n"
                        "local abs = math.abs local function n(x, y, z) %s end\n"
                        "species { name = 'a', charge = 0, mass = 1, density = n, per_cell = 9 }\n"
                        "species { name = 'b', charge = 0, mass = 1, density = n, positions = 'a' }",
                        body);
    *trial = (plasma_trial){deck->text};
    trial_open(trial);
}

TEST(a_density_is_level_only_where_it_cannot_vary)
{
    static const struct {
        const char *body;
        double level; /* -1 for none */
    } cases[] = {
        {"return x > 1.5 and x or 0", 0},
        {"return math.min(3, 5 - x * y)", 3},
        {"return math.sqrt((x - 0.5) ^ 2 + (y + 1) ^ 2) >= 1 and 2 or 0", 2},
        {"return abs(-x / (1 + y) - 3) < 2 and 1 or z", 0},
        {"return abs(x - 0.3) < 1e-9 and 1 or 0", -1},
        {"return (x - 0.3) ^ 2 < 1e-9 and 1 or 0", -1},
        {"return 1 / (y - 0.3) > 1e9 and 1 or 0", -1},
        {"return math.sin(99 * x) > 0.99 and 1 or 0", -1},
        {"return (x + 1) / abs(x + 1) == 1 and 1 or 0", -1},
        {"return pcall(assert, true) and not pcall(function() assert(x < 0.3) end) and 1 or 0", -1},
        {"kept = math.max(x, rawget(_G, 'kept') or 0) return x", -1},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        plasma_trial trial;
        deck_text deck;
        open_profile(&trial, &deck, cases[i].body);
        double level = sampler_level(trial.plan.sampler, 0, &(tile_shape){.size = {4, 4, 1}});
        assert_near(isnan(level) ? -1 : level, cases[i].level, 0);
        trial_close(&trial);
    }
}

static uint64_t checksum_with_profile(const char *body)
{
    plasma_trial trial;
    deck_text deck;
    open_profile(&trial, &deck, body);
    assert_ok(simulation_pass(&trial.simulation, (pic_pass){PASS_HOLD, .measure = true, .checksum = true}));
    uint64_t checksum = trial.simulation.measures.checksum;
    trial_close(&trial);
    return checksum;
}

/* Nothing can be shown about an exponential, so with one every place is sampled. */
TEST(level_tiles_get_the_same_particles_as_sampled_ones)
{
    static const char *const forms[] = {"x + %g", "abs(y - %g)", "(x - %g) ^ 2", "x * (y - %g)", "-y / (x + %g)"};
    test_random random = {1};
    for (int round = 0; round < 30; round++) {
        deck_text left = deck_format(forms[round % COUNT_OF(forms)], 2 * random_unit(&random));
        deck_text body = deck_format("return %s < %g and 0 or math.min(1.5, 1 + y)", left.text, random_unit(&random));
        assert_int_equal(checksum_with_profile(body.text),
                         checksum_with_profile(deck_format("math.exp(x) %s", body.text).text));
    }
}

TEST(a_transform_of_any_length_turns_an_impulse_into_a_wave)
{
    static const int lengths[] = {1, 2, 29, 31, 62, 7 * 11 * 13, 1024, 100003};
    for (int i = 0; i < 2 * COUNT_OF(lengths); i++) {
        int64_t length = lengths[i / 2];
        int64_t at = length / 3;
        bool backwards = i % 2;
        fourier_plan plan;
        assert_ok(fourier_plan_create(length, &plan));
        float complex *values = calloc(2 * length, sizeof *values);
        values[at] = 2 + I;
        fourier_transform(&plan, backwards, values, values + length);
        for (int64_t k = 0; k < length; k++) {
            double angle = (backwards ? 2 : -2) * M_PI * (double)(k * at % length) / (double)length;
            assert_near(cabs(values[length + k] - (2 + I) * cexp(I * angle)), 0, 5e-6);
        }
        free(values);
        fourier_plan_destroy(&plan);
    }
}

int main(void)
{
    const struct CMUnitTest loading[] = {
        cmocka_unit_test(gaussian_momenta_have_their_spread_and_drift),
        cmocka_unit_test(juttner_momenta_have_their_enthalpy_at_rest_and_drifting),
        cmocka_unit_test(the_field_of_the_initial_charge_is_solved_for_over_a_background),
        cmocka_unit_test(species_on_top_of_each_other_need_no_field),
        cmocka_unit_test(a_mode_has_the_waves_amplitude_and_phase_and_the_energy_is_its_integral),
        cmocka_unit_test(a_density_is_level_only_where_it_cannot_vary),
        cmocka_unit_test(level_tiles_get_the_same_particles_as_sampled_ones),
        cmocka_unit_test(a_transform_of_any_length_turns_an_impulse_into_a_wave),
    };
    return RUN_MPI_TESTS(loading);
}
