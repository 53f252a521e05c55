/* Checkpoints and load balance, on three ranks. */
#include "pic/output/checkpoint.h"
#include "pic/trial.h"

static const char folder[] = "restart.out";

static martlet_status save(void *trial)
{
    return checkpoint_write(&((plasma_trial *)trial)->simulation, folder);
}

static martlet_status restore(void *trial)
{
    return checkpoint_restore(&((plasma_trial *)trial)->simulation, folder, NULL, NULL);
}

typedef struct {
    uint64_t checksum;
    double balance;
    int64_t migrations;
} run_outcome;

/* On the first `ranks`. A run with a setting ends in a checkpoint, and one that starts empty begins from it. */
static run_outcome run_on(int ranks, plasma_trial trial)
{
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, comm_rank(MPI_COMM_WORLD) < ranks ? 0 : MPI_UNDEFINED, 0, &comm);
    run_outcome outcome = {0};
    trial.comm = &comm;
    trial.threads = 1;
    if (comm != MPI_COMM_NULL) {
        trial_open(&trial);
        if (trial.starts_empty)
            assert_ok(simulation_drive(&trial.simulation, restore, &trial));
        trial_run(&trial);
        if (trial.setting)
            assert_ok(simulation_drive(&trial.simulation, save, &trial));
        outcome = (run_outcome){trial.result.checksum, trial.last_row.balance, trial.simulation.migrations};
        trial_close(&trial);
        MPI_Comm_free(&comm);
    }
    message_rest(MPI_COMM_WORLD);
    MPI_Bcast(&outcome, sizeof outcome, MPI_BYTE, 0, MPI_COMM_WORLD);
    return outcome;
}

TEST(a_restart_on_any_ranks_equals_an_unbroken_run)
{
    test_random random = {3};
    int64_t migrations = 0;
    for (int i = 0; i < (is_brief() ? 5 : 40); i++) {
        deck_text deck = trial_featured_deck(&random);
        run_outcome unbroken = run_on(1, (plasma_trial){deck.text});
        migrations +=
            run_on(random_between(&random, 1, 3), (plasma_trial){deck.text, .setting = "steps=17"}).migrations;
        run_outcome resumed = run_on(random_between(&random, 1, 3), (plasma_trial){deck.text, .starts_empty = true});
        if (resumed.checksum != unbroken.checksum)
            fail_msg("the runs differ on:\n%s", deck.text);
        assert_near(resumed.balance, unbroken.balance, 1e-9 * fabs(unbroken.balance));
        migrations += resumed.migrations;
    }
    assert_true(migrations > 0);
}

static martlet_status make_first_rank_slow(void *context)
{
    plasma_trial *trial = context;
    double costs[60];
    for (int round = 0; round < 8; round++) {
        for (int i = 0; i < COUNT_OF(costs); i++)
            costs[i] = comm_rank(MPI_COMM_WORLD) == 0 ? 4.5 : 1;
        MARTLET_TRY(simulation_share_by_cost(&trial->simulation, costs));
    }
    return MARTLET_OK;
}

TEST(a_slow_rank_ends_up_with_its_fair_share)
{
    MPI_Comm world = MPI_COMM_WORLD;
    plasma_trial trial = {"grid { cells = 300, size = 30, tile = 5 } time { steps = 1 }", &world, .threads = 1};
    trial_open(&trial);
    assert_ok(simulation_drive(&trial.simulation, make_first_rank_slow, &trial));
    assert_in_range(trial.plan.partition.first_tile[1], 5, 7); /* 60 / (1 + 2 * 4.5) */
    trial_close(&trial);
}

int main(void)
{
    const struct CMUnitTest restart[] = {
        cmocka_unit_test(a_restart_on_any_ranks_equals_an_unbroken_run),
        cmocka_unit_test(a_slow_rank_ends_up_with_its_fair_share),
    };
    return RUN_MPI_TESTS(restart);
}
