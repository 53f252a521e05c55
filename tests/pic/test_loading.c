/* The initial state, against the moments and fields that theory gives. */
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

int main(void)
{
    const struct CMUnitTest loading[] = {
        cmocka_unit_test(gaussian_momenta_have_their_spread_and_drift),
        cmocka_unit_test(juttner_momenta_have_their_enthalpy_at_rest_and_drifting),
        cmocka_unit_test(the_field_of_the_initial_charge_is_solved_for_over_a_background),
        cmocka_unit_test(species_on_top_of_each_other_need_no_field),
        cmocka_unit_test(a_mode_has_the_waves_amplitude_and_phase_and_the_energy_is_its_integral),
    };
    return RUN_MPI_TESTS(loading);
}
