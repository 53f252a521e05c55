/* Seeded random decks, on every instruction set, against the plain double-precision code. */
#include "pic/reference.h"

enum { STEPS = 9 };

/* A sum that depends on every particle's place and momentum, but not on their order. */
static double fingerprint(const reference_plasma *plasma, int species)
{
    double sum = 0;
    for (int64_t i = 0; i < plasma->counts[species]; i++) {
        const plain_particle *particle = &plasma->particles[species][i];
        double phase = 0;
        for (int axis = 0; axis < 3; axis++)
            phase += 2 * M_PI * particle->position[axis] / (double)plasma->deck->cells[axis] +
                     (axis + 1) * particle->u[axis];
        sum += sin(phase);
    }
    return sum;
}

static void assert_agree(const reference_plasma *found, const reference_plasma *expected, double tolerance)
{
    for (int64_t cell = 0; cell < (int64_t)deck_cell_count(found->deck); cell++)
        for (int component = 0; component < FIELD_COMPONENTS; component++)
            assert_near(found->fields[cell][component], expected->fields[cell][component], tolerance);
    for (int species = 0; species < found->deck->species_count; species++) {
        assert_int_equal(found->counts[species], expected->counts[species]);
        assert_near(fingerprint(found, species), fingerprint(expected, species),
                    3 * tolerance * sqrt((double)found->counts[species]));
    }
}

/* The force jumps at a cell's face, so a particle within rounding of one may feel either side. Returns whether none
 * was. */
static bool run_and_compare(plasma_trial trial)
{
    trial_open(&trial);
    reference_plasma expected = reference_copy(&trial);
    for (int step = 0; step < STEPS; step++)
        reference_step(&expected);
    trial_run(&trial);
    reference_plasma found = reference_copy(&trial);
    bool clear_of_faces = expected.nearest_face > 5e-7;
    assert_agree(&found, &expected, clear_of_faces ? 3e-5 : 3e-2);
    assert_true(trial.result.gauss_error < 2e-5);
    reference_destroy(&found);
    reference_destroy(&expected);
    trial_close(&trial);
    return clear_of_faces;
}

TEST(fields_and_particles_match_on_any_grid_tile_and_guard)
{
    for (isa_id isa = 0; isa < ISA_COUNT; isa++) {
        test_random random = {isa};
        for (int i = 0, strict = 0; isa_supported(isa) && strict < (is_brief() ? 6 : 30); i++)
            strict += run_and_compare(
                (plasma_trial){trial_random_deck(&random, STEPS).text, .isa = &isa, .guard = i % 5 ? 1 : 2});
    }
}

int main(void)
{
    const struct CMUnitTest against_reference[] = {
        cmocka_unit_test(fields_and_particles_match_on_any_grid_tile_and_guard)};
    return RUN_MPI_TESTS(against_reference);
}
