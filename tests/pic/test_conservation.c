/* Charge, energy and particles. */
#include "pic/trial.h"

static pic_result run_deck(const char *text)
{
    plasma_trial trial = {text};
    trial_run(&trial);
    trial_close(&trial);
    print_message("energy drift %.3g, Gauss's law %.3g\n", trial.result.energy_drift, trial.result.gauss_error);
    return trial.result;
}

TEST(gausss_law_holds_for_10000_steps_of_a_hot_plasma)
{
    if (is_brief())
        skip();
    pic_result result =
        run_deck("grid { cells = {11, 9, 7}, size = {10, 9.5, 7.7} } time { steps = 10000 }\n"
                 "species { name = 'e', charge = -1, mass = 1, density = 1, per_cell = 8, thermal = 1 }\n"
                 "species { name = 'p', charge = 1, mass = 1, density = 1, per_cell = 8, thermal = 1 }");
    assert_true(result.gauss_error > 0 && result.gauss_error < 1e-4);
}

/* VPIC 1.2 drifts by 1.6e-2 on this deck. */
TEST(a_hot_plasma_keeps_its_energy_as_well_as_in_vpic)
{
    if (is_brief())
        skip();
    pic_result result =
        run_deck("grid { cells = {16, 16, 16}, size = {16, 16, 16} } time { stop = 100 }\n"
                 "species { name = 'e', charge = -1, mass = 1, density = 1, per_cell = 32, thermal = 1 }\n"
                 "species { name = 'p', charge = 1, mass = 1, density = 1, thermal = 1, positions = 'e' }");
    assert_true(result.energy_drift < 1.5 * 1.6e-2);
}

/* And by 1.4e-4 on this one, with twice the cells each way. */
TEST(so_does_a_warm_and_sparse_one)
{
    if (is_brief())
        skip();
    pic_result result =
        run_deck("grid { cells = {16, 16, 16}, size = {0.8, 0.8, 0.8} } time { stop = 100 }\n"
                 "species { name = 'e', charge = -1, mass = 1, density = 1, per_cell = 4, thermal = 0.05 }\n"
                 "species { name = 'i', charge = 1, mass = 100, density = 1, thermal = 0.005, positions = 'e' }");
    assert_true(result.energy_drift < 1.5 * 1.4e-4);
}

static void note_fullest_tile(plasma_trial *trial, void *fullest)
{
    for (int tile = 0; tile < range_size(trial->plan.domain.numbers); tile++)
        *(int64_t *)fullest =
            max64(*(int64_t *)fullest,
                  trial->plan.backend.kernels->read_particles(trial->simulation.exchange.state, tile, 0, NULL));
}

/* Every particle is aimed to reach the middle of one tile at t = 100. trial_run counts them at every row. */
TEST(no_particle_is_dropped_when_all_meet_in_one_tile)
{
    int64_t fullest = 0;
    plasma_trial trial = {
        "grid { cells = {64, 64}, size = {64, 64} } time { stop = 200 } history { every = 1 }\n"
        "species { name = 'n', charge = 0, mass = 1, density = 1, per_cell = 10, drift = function(x, y)\n"
        "    local vx, vy = (24 - x) / 100, (40 - y) / 100\n"
        "    local gamma = 1 / math.sqrt(1 - vx^2 - vy^2)\n"
        "    return gamma * vx, gamma * vy, 0 end }",
        .at_row = note_fullest_tile, .context = &fullest};
    trial_run(&trial);
    assert_int_equal(trial.result.particles, 64 * 64 * 10);
    assert_int_equal(fullest, trial.result.particles);
    trial_close(&trial);
}

TEST(light_speed_at_the_courant_limit_stays_within_the_guards)
{
    pic_result result =
        run_deck("grid { cells = 200, size = 20 } time { courant = 1, steps = 500 }\n"
                 "species { name = 'e', charge = -1, mass = 1, density = 1e-4, per_cell = 40, thermal = {1e6, 0, 0} }");
    assert_true(result.gauss_error < 1e-4);
}

/* A window drops the charge on the wall at its front, so it is left out. */
TEST(gausss_law_holds_with_any_walls_shapes_and_smoothing)
{
    test_random random = {8};
    for (int i = 0; i < (is_brief() ? 12 : 120); i++) {
        deck_text deck = trial_featured_deck(&random);
        plasma_trial trial = {deck.text, .threads = 1};
        trial_run(&trial);
        if (!trial.deck->window.line && trial.result.gauss_error > 3e-5)
            fail_msg("an error of %g in:\n%s", trial.result.gauss_error, deck.text);
        trial_close(&trial);
    }
}

int main(void)
{
    const struct CMUnitTest conservation[] = {
        cmocka_unit_test(gausss_law_holds_for_10000_steps_of_a_hot_plasma),
        cmocka_unit_test(a_hot_plasma_keeps_its_energy_as_well_as_in_vpic),
        cmocka_unit_test(so_does_a_warm_and_sparse_one),
        cmocka_unit_test(no_particle_is_dropped_when_all_meet_in_one_tile),
        cmocka_unit_test(light_speed_at_the_courant_limit_stays_within_the_guards),
        cmocka_unit_test(gausss_law_holds_with_any_walls_shapes_and_smoothing),
    };
    return RUN_MPI_TESTS(conservation);
}
