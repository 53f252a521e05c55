/* What happens between some steps: the window moves, the fields are cleaned, and tiles change hands. */
#include "node/message.h"
#include "pic/simulation.h"

#include <math.h>

/* The first balance is early, since the initial shares come from an estimate. */
enum { FIRST_BALANCE_STEP = 10 };

static bool window_is_due(const pic_simulation *simulation)
{
    const pic_deck *deck = simulation->plan->deck;
    double travelled = deck->window.speed * (simulation_time(simulation) - deck->window.start);
    return deck->window.line && travelled >= (double)tiling_next_shift(&simulation->plan->tiling) * deck->spacing[0];
}

/* The tiles at the back become those at the front, so none changes hands and nothing is copied. */
static martlet_status move_window(pic_simulation *simulation)
{
    pic_plan *plan = simulation->plan;
    MARTLET_TRY(simulation_settle(simulation));
    simulation->ledger.left_behind += simulation_energy(simulation);
    pic_plan_turn(plan, plan->tiling.turns + 1);
    MARTLET_TRY(message_agree(plan->comm, simulation_follow_plan(simulation)));
    MARTLET_TRY(simulation_pass(simulation, (pic_pass){PASS_RESUME, .renews_front = true}));
    MARTLET_TRY(simulation_settle(simulation));
    simulation->ledger.left_behind -= simulation_energy(simulation);
    const double *peaks = simulation->measures.peaks;
    simulation->ledger.charge_scale = fmax(simulation->ledger.charge_scale, peaks[PEAK_CHARGE_DENSITY]);
    return deck_check_frequency(plan->deck, sqrt(peaks[PEAK_FREQUENCY_SQUARED]));
}

/* Two rounds of Marder's diffusion for each field. A pass uses what the one before it shared. */
static martlet_status clean_fields(pic_simulation *simulation)
{
    const pic_pass passes[] = {
        {PASS_HOLD, .share = SHARE_CHARGE},
        {PASS_HOLD, .cleans = SHARE_CHARGE, .background = simulation->ledger.background, .share = SHARE_CHARGE},
        {PASS_HOLD, .cleans = SHARE_CHARGE, .background = simulation->ledger.background, .share = SHARE_DIV_B},
        {PASS_HOLD, .cleans = SHARE_DIV_B, .share = SHARE_DIV_B},
        {PASS_HOLD, .cleans = SHARE_DIV_B},
    };
    for (int i = 0; i < COUNT_OF(passes); i++)
        MARTLET_TRY(simulation_pass(simulation, passes[i]));
    return MARTLET_OK;
}

bool simulation_balances(const pic_simulation *simulation)
{
    return simulation->plan->deck->numerics.balance_every > 0 && simulation->plan->partition.ranks > 1;
}

martlet_status simulation_keep_up(pic_simulation *simulation)
{
    const deck_numerics *numerics = &simulation->plan->deck->numerics;
    int64_t step = simulation->step;
    if (window_is_due(simulation))
        MARTLET_TRY(move_window(simulation));
    if (numerics->clean_every > 0 && step % numerics->clean_every == 0)
        MARTLET_TRY(clean_fields(simulation));
    if (simulation_balances(simulation) && step < simulation->plan->deck->time.steps &&
        (step % numerics->balance_every == 0 || step == FIRST_BALANCE_STEP))
        MARTLET_TRY(simulation_balance(simulation));
    return MARTLET_OK;
}
