/* Steps on an OpenCL device against those on the CPU, on two ranks. The physics tests also run there whole. */
#include "pic/trial.h"

typedef struct {
    double balance, total, kinetic, forward, gauss_error, advances;
} outcome;

static outcome run(const char *text, const pic_gpu_options *gpu)
{
    MPI_Comm world = MPI_COMM_WORLD;
    plasma_trial trial = {text, &world, .setting = "steps=12", .gpu = gpu};
    trial_run(&trial);
    const pic_row *row = &trial.last_row;
    outcome found = {row->balance,
                     row->total_energy,
                     trial.rows[2].kinetic,
                     row->tallies[TALLY_FLUXES],
                     trial.result.gauss_error,
                     trial.result.advances};
    trial_close(&trial);
    return found;
}

/* Collisions and thermal walls draw by the particles' order and last bits, which a device does not keep. */
static void compare_decks(uint64_t seed, int count, pic_gpu_options gpu)
{
    static const char without_chance[] =
        "local collisions, plain = function() end, boundary\n"
        "local function boundary(t) t.particles = t.particles:gsub('thermal', 'reflecting') plain(t) end\n";
    test_random random = {seed};
    for (int i = 0; i < (is_brief() ? 2 : count); i++) {
        deck_text featured = trial_featured_deck(&random);
        deck_text deck = deck_format("%s%s", i % 4 == 3 ? "" : without_chance, featured.text);
        outcome expected = run(deck.text, NULL);
        outcome found = run(deck.text, &gpu);
        double tolerance = i % 4 == 3 ? 0.2 : 2e-3;
        assert_near(found.balance, expected.balance, tolerance * expected.balance);
        assert_near(found.total, expected.total, tolerance * expected.total);
        assert_near(found.kinetic, expected.kinetic, tolerance * expected.kinetic);
        assert_near(found.advances, expected.advances, tolerance * expected.advances);
        if (i % 4 == 3)
            continue;
        assert_near(found.forward, expected.forward, 10 * tolerance * expected.forward);
        assert_near(found.gauss_error, expected.gauss_error, 1e-5 + 0.1 * expected.gauss_error);
    }
}

TEST(resident_tiles)
{
    compare_decks(1, 16, (pic_gpu_options){trial_accelerator(0), .without_cpu = true});
}

TEST(tiles_shared_with_the_cores)
{
    compare_decks(2, 12, (pic_gpu_options){trial_accelerator(0)});
}

TEST(tiles_streamed_through_a_small_device)
{
    compare_decks(3, 12, (pic_gpu_options){trial_accelerator(3e6), .without_cpu = true});
}

/* All meet in one tile, whose lists have to grow many times over. */
TEST(no_particle_is_dropped_when_a_list_outgrows_its_room)
{
    plasma_trial trial = {
        "grid { cells = {32, 32}, size = {32, 32}, tile = {4, 4} } time { stop = 50 }\n"
        "species { name = 'n', charge = 0, mass = 1, density = 1, per_cell = 8, drift = function(x, y)\n"
        "    return (14 - x) / 50, (18 - y) / 50, 0 end }",
        .gpu = &(pic_gpu_options){trial_accelerator(0), .without_cpu = true}};
    trial_run(&trial);
    assert_int_equal(trial.result.particles, 32 * 32 * 8);
    assert_near(trial.result.advances, 32.0 * 32 * 8 * (double)trial.result.steps, 0);
    trial_close(&trial);
}

int main(void)
{
    const struct CMUnitTest devices[] = {
        cmocka_unit_test(resident_tiles),
        cmocka_unit_test(tiles_shared_with_the_cores),
        cmocka_unit_test(no_particle_is_dropped_when_a_list_outgrows_its_room),
        cmocka_unit_test(tiles_streamed_through_a_small_device),
    };
    return RUN_MPI_TESTS(devices);
}
