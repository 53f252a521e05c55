/* Shapes, smoothing, pushers and cleaning. */
#include "base/memory.h"
#include "pic/trial.h"

/* For a pure oscillation, a(t - dt) + a(t + dt) = 2 cos(omega dt) a(t). */
static double frequency_of(const plasma_trial *trial)
{
    double along = 0;
    double squared = 0;
    for (const trial_row *row = trial->rows + 1; row + 1 < trial->rows + trial->row_count; row++) {
        for (int part = 0; part < 2; part++) {
            along += row->mode[part] * (row[-1].mode[part] + row[1].mode[part] - 2 * row->mode[part]);
            squared += row->mode[part] * row->mode[part];
        }
    }
    return sqrt(-along / squared) / trial->deck->time.dt;
}

/*
 * A short cold wave. With s = sin(k dx / 2)^2, its squared frequency is 1 for linear shapes and 1 - 2s/3 for quadratic
 * ones, aliases included; each pass of the filter multiplies that by 1 - s.
 */
TEST(shapes_and_smoothing_change_a_plasma_wave_as_theory_says)
{
    for (int i = 0; i < 6; i++) {
        deck_text deck = deck_format(
            "grid { cells = 24, size = 24 } time { dt = 0.2, steps = 100 } history { every = 1, modes = {{'ex', 4}} }\n"
            "species { name = 'e', charge = -1, mass = 1, density = 1, per_cell = 64, load = 'quiet',\n"
            "          drift = function(x) return 2e-4 * math.sin(math.pi * x / 3), 0, 0 end }\n"
            "numerics { shape = '%s', smoothing = %d }",
            i % 2 ? "quadratic" : "linear", i / 2);
        plasma_trial trial = {deck.text, .threads = 1};
        trial_run(&trial);
        assert_near(pow(frequency_of(&trial), 2), (i % 2 ? 1 - 0.25 * 2 / 3 : 1) * pow(0.75, i >> 1), 2e-3);
        trial_close(&trial);
    }
}

/* Each component has a slope along each axis, which both shapes interpolate exactly across a node's own axis. */
TEST(quadratic_shapes_feel_a_linear_field_exactly)
{
    for (int dims = 1; dims <= 3; dims++) {
        deck_text deck = deck_format(
            "local n = {12, 12, 12} n = {table.unpack(n, 1, %d)} grid { cells = n, size = n } time { dt = 1e-3, steps "
            "= 1 }\n"
            "external { E = function(x, y, z) return x + 2 * y - z, 3 * x - y + z, y - x + 2 * z end,\n"
            "           B = function(x, y, z) return 2 * x - y + z, x + y - 3 * z, x - 2 * y - z end }\n"
            "species { name = 'p', charge = 1, mass = 1, density = 1e-12, per_cell = 1, drift = {1, 2, -2} }\n"
            "numerics { shape = 'quadratic' }",
            dims);
        plasma_trial trial = {deck.text, .threads = 1};
        trial_run(&trial);
        int64_t count = 0;
        plain_particle *particles = trial_particles(&trial, 0, &count);
        for (const plain_particle *p = particles; p < particles + count; p++) {
            double x = p->position[0];
            double y = p->position[1];
            double z = p->position[2];
            if (fabs(x - 6) > 4 || (dims > 1 && fabs(y - 6) > 4) || (dims > 2 && fabs(z - 6) > 4))
                continue;
            double e[] = {x + 2 * y - z, 3 * x - y + z, y - x + 2 * z};
            double b[] = {2 * x - y + z, x + y - 3 * z, x - 2 * y - z};
            double u[] = {1, 2, -2};
            for (int a = 0; a < 3; a++) {
                double force = e[a] + (u[(a + 1) % 3] * b[(a + 2) % 3] - u[(a + 2) % 3] * b[(a + 1) % 3]) / sqrt(10);
                assert_near((p->u[a] - u[a]) / 0.5e-3, force, 0.2);
            }
        }
        free(particles);
        trial_close(&trial);
    }
}

static double heating_with(const char *shape)
{
    deck_text deck =
        deck_format("grid { cells = {12, 10, 8}, size = {6, 5, 4} } time { steps = 300 } numerics { shape = '%s' }\n"
                    "species { name = 'e', charge = -1, mass = 1, density = 1, per_cell = 4, thermal = 0.3 }\n"
                    "species { name = 'p', charge = 1, mass = 1, density = 1, thermal = 0.3, positions = 'e' }",
                    shape);
    plasma_trial trial = {deck.text, .threads = 1};
    trial_run(&trial);
    trial_close(&trial);
    print_message("%s: drift %.3g\n", shape, trial.result.energy_drift);
    return trial.result.energy_drift;
}

TEST(quadratic_shapes_keep_energy_better)
{
    if (is_brief())
        skip();
    assert_true(heating_with("quadratic") < heating_with("linear") / 4);
}

/* E = -v x B, at gamma 10. Only after the first half step, which is not a whole push, is there no force. */
static double sideways_momentum_with(const char *pusher)
{
    deck_text deck =
        deck_format("local u = 10 local v = u / math.sqrt(1 + u^2)\n"
                    "grid { cells = 8, size = 8 } time { dt = 0.5, steps = 40 } numerics { pusher = '%s' }\n"
                    "external { E = {0, 4 * v, 0}, B = {0, 0, 4} }\n"
                    "species { name = 'e', charge = -1, mass = 1, density = 1e-12, per_cell = 1, drift = {u, 0, 0} }",
                    pusher);
    plasma_trial trial = {deck.text, .threads = 1};
    trial_run(&trial);
    int64_t count = 0;
    plain_particle *particles = trial_particles(&trial, 0, &count);
    double sideways = fabs(particles[0].u[1]);
    print_message("%s: uy %.3g\n", pusher, sideways);
    free(particles);
    trial_close(&trial);
    return sideways;
}

TEST(higuera_and_cary_keep_a_force_free_particle_on_its_line)
{
    assert_true(sideways_momentum_with("boris") > 0.1);
    assert_true(sideways_momentum_with("higuera-cary") < 0.01);
}

static martlet_status spoil_e(void *context)
{
    plasma_trial *trial = context;
    int64_t cells = trial->plan.domain.cells;
    float *change = memory_allocate(3 * cells, sizeof *change);
    for (int64_t i = 0; i < cells; i++)
        change[3 * i] = (float)cos(2 * M_PI * ((double)(i % 8) + 0.5) / 8); /* tiles are 8 cells long */
    martlet_status status = simulation_pass(&trial->simulation, (pic_pass){PASS_HOLD, .correction = {change}});
    free(change);
    return status;
}

/* A round takes away sin(k dx / 2)^2 / dims of a wave in the divergence, and a cleaning is two rounds. */
TEST(cleaning_damps_a_divergence_at_marders_rate)
{
    for (int i = 0; i < 2; i++) {
        deck_text deck = deck_format(
            "grid { cells = {24, 8}, size = {24, 8}, tile = {8, 4} } time { steps = 12 } numerics { clean_every = 3 }\n"
            "fields { B = function(x) return math.cos(math.pi * x / 4), 0, 0 end } history { modes = {{'%s', 3}} }",
            i ? "ex" : "bx");
        plasma_trial trial = {deck.text, .threads = 1};
        trial_open(&trial);
        assert_ok(simulation_drive(&trial.simulation, spoil_e, &trial));
        trial_run(&trial);
        assert_near(trial.last_row.modes[0], pow(1 - pow(sin(M_PI / 8), 2) / 2, 8), 1e-5);
        trial_close(&trial);
    }
}

int main(void)
{
    const struct CMUnitTest numerics[] = {
        cmocka_unit_test(shapes_and_smoothing_change_a_plasma_wave_as_theory_says),
        cmocka_unit_test(quadratic_shapes_feel_a_linear_field_exactly),
        cmocka_unit_test(quadratic_shapes_keep_energy_better),
        cmocka_unit_test(higuera_and_cary_keep_a_force_free_particle_on_its_line),
        cmocka_unit_test(cleaning_damps_a_divergence_at_marders_rate),
    };
    return RUN_MPI_TESTS(numerics);
}
