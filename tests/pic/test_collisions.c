/* Coulomb collisions. The plasmas are too thin to have fields, and their logarithms make up for it. */
#include "pic/trial.h"

/* So that n e^4 ln(Lambda) / (8 pi eps0^2) is `rate` at a density of 1e-12. */
#define PREAMBLE \
    "units { frequency = 299792458 / 2.8179403262e-15 }\nlocal function log_for(rate) return 2 * rate / 1e-12 end\n"

typedef struct {
    double weight, u[3], squares[3], energy;
} species_sums;

static species_sums sum_species(const plasma_trial *trial, int species)
{
    int64_t count = 0;
    plain_particle *particles = trial_particles(trial, species, &count);
    species_sums sums = {0};
    for (const plain_particle *p = particles; p < particles + count; p++) {
        sums.weight += p->weight;
        sums.energy += p->weight * hypot(hypot(1, p->u[0]), hypot(p->u[1], p->u[2]));
        for (int axis = 0; axis < 3; axis++) {
            sums.u[axis] += p->weight * p->u[axis];
            sums.squares[axis] += p->weight * p->u[axis] * p->u[axis];
        }
    }
    free(particles);
    return sums;
}

static double anisotropy(const plasma_trial *trial)
{
    double excess = 0;
    for (int i = 0; i < trial->deck->species_count; i++) {
        species_sums sums = sum_species(trial, i);
        excess += (sums.squares[1] + sums.squares[2]) / 2 - sums.squares[0];
    }
    return excess;
}

static void check_isotropisation(const char *plasma, const char *stop, double expected)
{
    deck_text deck = deck_format(
        PREAMBLE "grid { cells = {8, 8, 8}, size = {8, 8, 8}, tile = {8, 8, 4} }\n"
                 "time { dt = 0.125, stop = param('stop', 1.5) }\n"
                 "local function electrons(name, share, per_cell)\n"
                 "  species { name = name, charge = -1, mass = 1, density = share * 1e-12, per_cell = per_cell,\n"
                 "            thermal = {0.01, 0.01 * 2^0.5, 0.01 * 2^0.5} } end\n"
                 "local function collide(a, b) collisions { species = a, with = b, coulomb_log = log_for(2e-8), every "
                 "= 4 } end\n%s",
        plasma);
    plasma_trial trial = {deck.text, .setting = stop};
    trial_open(&trial);
    double before = anisotropy(&trial);
    trial_run(&trial);
    print_message("anisotropy left at %s: %.3f against %.2f\n", stop, anisotropy(&trial) / before, expected);
    assert_near(anisotropy(&trial) / before, expected, 0.03);
    trial_close(&trial);
}

TEST(an_anisotropy_relaxes_at_the_known_rate_whatever_the_weights)
{
    if (is_brief())
        skip();
    check_isotropisation("electrons('e', 1, 256) collide('e', 'e')", "stop=50", 0.79);
    check_isotropisation("electrons('e', 1, 256) collide('e', 'e')", "stop=100", 0.63);
    check_isotropisation(
        "electrons('a', 0.8, 49) electrons('b', 0.2, 99) collide('a', 'a') collide('a', 'b') collide('b', 'b')",
        "stop=100", 0.63);
}

/* Off fixed ions, the mean momentum of a beam decays at n e^4 ln(Lambda) / (4 pi eps0^2 p^2 v), at any speed. */
TEST(a_relativistic_beam_scatters_at_rutherfords_rate)
{
    plasma_trial trial = {
        PREAMBLE "grid { cells = 8, size = 8 } time { dt = 0.5, steps = 20 }\n"
                 "species { name = 'e', charge = -1, mass = 1, density = 1e-14, per_cell = 2000, drift = {0, 3, 0} }\n"
                 "species { name = 'i', charge = 2, mass = 1e6, per_cell = 7, frozen = true,\n"
                 "          density = function() return 1e-12 end }\n"
                 "collisions { species = 'i', with = 'e', coulomb_log = log_for(0.05) }",
        .threads = 1};
    trial_run(&trial);
    species_sums sums = sum_species(&trial, 0);
    assert_near(sums.u[1] / sums.weight / 3, exp(-10 * 2 * 0.05 * 4 / (9 * 3 / sqrt(10))), 0.01);
    assert_near(sums.energy / sums.weight, sqrt(10), 1e-3);
    trial_close(&trial);
}

TEST(equal_weights_keep_energy_and_momentum_while_hot_species_share_them)
{
    plasma_trial trial = {
        PREAMBLE "grid { cells = 4, size = 4 } time { dt = 0.5, steps = 40 }\n"
                 "species { name = 'a', charge = -1, mass = 1, density = 1e-12, per_cell = 501, thermal = 2, drift = "
                 "{3, 0, 0} }\n"
                 "species { name = 'b', charge = 1, mass = 3, density = 1e-12, per_cell = 501, thermal = 0.1 }\n"
                 "for _, pair in ipairs {{'a', 'a'}, {'a', 'b'}, {'b', 'b'}} do\n"
                 "    collisions { species = pair[1], with = pair[2], coulomb_log = log_for(10) } end",
        .threads = 1};
    trial_open(&trial);
    species_sums before[] = {sum_species(&trial, 0), sum_species(&trial, 1)};
    trial_run(&trial);
    species_sums after[] = {sum_species(&trial, 0), sum_species(&trial, 1)};
    assert_near((after[0].energy + 3 * after[1].energy) / (before[0].energy + 3 * before[1].energy), 1, 1e-6);
    assert_near((after[0].u[0] + 3 * after[1].u[0]) / (before[0].u[0] + 3 * before[1].u[0]), 1, 1e-6);
    assert_true(after[1].u[0] > before[0].u[0] / 10);
    trial_close(&trial);
}

int main(void)
{
    const struct CMUnitTest collisions[] = {
        cmocka_unit_test(an_anisotropy_relaxes_at_the_known_rate_whatever_the_weights),
        cmocka_unit_test(a_relativistic_beam_scatters_at_rutherfords_rate),
        cmocka_unit_test(equal_weights_keep_energy_and_momentum_while_hot_species_share_them),
    };
    return RUN_MPI_TESTS(collisions);
}
