/* On four ranks. */
#include "pic/trial.h"

/* On the first `ranks`; valid on rank 0. */
static uint64_t checksum_of(const char *text, int ranks, int threads)
{
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, comm_rank(MPI_COMM_WORLD) < ranks ? 0 : MPI_UNDEFINED, 0, &comm);
    plasma_trial trial = {text, &comm, .threads = threads};
    if (comm != MPI_COMM_NULL) {
        trial_run(&trial);
        trial_close(&trial);
        MPI_Comm_free(&comm);
    }
    message_rest(MPI_COMM_WORLD);
    MPI_Bcast(&trial.result.checksum, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
    return trial.result.checksum;
}

TEST(fields_and_particles_are_the_same_bits_on_any_ranks_and_threads)
{
    test_random random = {5};
    for (int i = 0; i < (is_brief() ? 3 : 12); i++) {
        deck_text deck = trial_random_deck(&random, 25);
        uint64_t alone = checksum_of(deck.text, 1, 1);
        assert_int_equal(checksum_of(deck.text, 1, random_between(&random, 2, 5)), alone);
        for (int ranks = 2; ranks <= 4; ranks++)
            assert_int_equal(checksum_of(deck.text, ranks, random_between(&random, 1, 2)), alone);
    }
}

TEST(the_checksum_sees_the_last_bit_of_a_field_or_a_momentum)
{
    static const char form[] =
        "grid { cells = {9, 9}, size = {1, 1} } time { steps = 0 } fields { B = {0, 0, %.9f} }\n"
        "species { name = 'n', charge = 0, mass = 1, density = 1, per_cell = 1, drift = {%.9f, 0, 0} }";
    uint64_t sums[3];
    for (int i = 0; i < COUNT_OF(sums); i++) {
        deck_text deck;
        snprintf(deck.text, sizeof deck.text, form, i == 1 ? 1 + 0x1p-23 : 1, i == 2 ? 1 + 0x1p-23 : 1);
        sums[i] = checksum_of(deck.text, 1, 1);
    }
    assert_int_not_equal(sums[0], sums[1]);
    assert_int_not_equal(sums[0], sums[2]);
}

TEST(ranks_on_different_instruction_sets_keep_gausss_law)
{
    MPI_Comm world = MPI_COMM_WORLD;
    isa_id baseline = ISA_BASELINE;
    plasma_trial trial = {
        "grid { cells = {12, 12}, size = {9, 11}, tile = {6, 6} } time { steps = param('steps', 5000) }\n"
        "species { name = 'e', charge = -1, mass = 1, density = 1, per_cell = 8, thermal = 1 }",
        &world, comm_rank(world) % 2 ? &baseline : NULL, .threads = 1, .setting = is_brief() ? "steps=100" : NULL};
    trial_run(&trial);
    assert_true(trial.result.gauss_error < 5e-5);
    trial_close(&trial);
}

TEST(ranks_share_the_particles_and_not_the_volume)
{
    MPI_Comm world = MPI_COMM_WORLD;
    plasma_trial trial = {"grid { cells = {160, 64}, size = {160, 64}, tile = {4, 4} } time { steps = 0 }\n"
                          "species { name = 'n', charge = 0, mass = 1, per_cell = 200,\n"
                          "          density = function(x) return x < 16 and 1 or 0 end }",
                          &world, .threads = 1};
    trial_open(&trial);
    int64_t count = 0;
    free(trial_particles(&trial, 0, &count));
    const int64_t quarter = 16 * 64 * 200 / 4; /* the empty cells are some work too */
    assert_in_range(count, quarter / 2, quarter * 5 / 4);
    trial_close(&trial);
}

int main(void)
{
    const struct CMUnitTest reproducible[] = {
        cmocka_unit_test(fields_and_particles_are_the_same_bits_on_any_ranks_and_threads),
        cmocka_unit_test(the_checksum_sees_the_last_bit_of_a_field_or_a_momentum),
        cmocka_unit_test(ranks_on_different_instruction_sets_keep_gausss_law),
        cmocka_unit_test(ranks_share_the_particles_and_not_the_volume),
    };
    return RUN_MPI_TESTS(reproducible);
}
