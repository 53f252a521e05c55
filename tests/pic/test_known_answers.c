/* Waves, instabilities and orbits against theory. The first four are the examples' own decks. */
#include "base/text_file.h"
#include "pic/trial.h"

#include <limits.h>

static plasma_trial run_example(const char *name)
{
    if (is_brief())
        skip();
    char path[PATH_MAX];
    char *text = NULL;
    snprintf(path, sizeof path, "%s/pic/%s/deck.lua", getenv("EXAMPLES"), name);
    assert_ok(text_file_read(path, DECK_LARGEST_FILE, &text));
    plasma_trial trial = {text};
    trial_run(&trial);
    trial_row *rows = trial.rows;
    trial.rows = NULL;
    trial_close(&trial);
    free(text);
    return (plasma_trial){.rows = rows, .row_count = trial.row_count};
}

/* Least squares. */
typedef struct {
    double count, x, y, xx, xy;
} line_fit;

static void fit_add(line_fit *fit, double x, double y)
{
    *fit = (line_fit){fit->count + 1, fit->x + x, fit->y + y, fit->xx + x * x, fit->xy + x * y};
}

static double fit_slope(const line_fit *fit)
{
    assert_true(fit->count >= 5);
    return (fit->count * fit->xy - fit->x * fit->y) / (fit->count * fit->xx - fit->x * fit->x);
}

static void assert_within(const char *name, double value, double expected, double share)
{
    print_message("%s: %.7f against %.7f\n", name, value, expected);
    assert_near(value, expected, share * fabs(expected));
}

/* A standing wave after its start has died away: the times of its zeros, and the heights of its crests between them. */
static void fit_standing_wave(const plasma_trial *trial, double *frequency, double *growth)
{
    line_fit zeros = {0};
    line_fit crests = {0};
    trial_row crest = {0};
    for (const trial_row *row = trial->rows + 1; row < trial->rows + trial->row_count; row++) {
        double before = row[-1].mode[1];
        crest = fabs(row->mode[1]) > fabs(crest.mode[1]) ? *row : crest;
        if (row->time < 4 || before * row->mode[1] > 0)
            continue;
        if (zeros.count > 0)
            fit_add(&crests, crest.time, log(fabs(crest.mode[1])));
        fit_add(&zeros, zeros.count, row[-1].time + (row->time - row[-1].time) * before / (before - row->mode[1]));
        crest = (trial_row){0};
    }
    *frequency = M_PI / fit_slope(&zeros);
    *growth = fit_slope(&crests);
}

static double growth_between(const plasma_trial *trial, double low, double high)
{
    line_fit fit = {0};
    for (const trial_row *row = trial->rows; row < trial->rows + trial->row_count; row++) {
        double amplitude = hypot(row->mode[0], row->mode[1]);
        if (amplitude > high)
            break;
        if (amplitude > low)
            fit_add(&fit, row->time, log(amplitude));
    }
    return fit_slope(&fit);
}

TEST(langmuir_wave)
{
    plasma_trial trial = run_example("langmuir");
    double frequency = 0;
    double growth = 0;
    fit_standing_wave(&trial, &frequency, &growth);
    assert_within("frequency", frequency, 1.06102, 0.003);
    free(trial.rows);
}

TEST(landau_damping)
{
    plasma_trial trial = run_example("landau");
    double frequency = 0;
    double growth = 0;
    fit_standing_wave(&trial, &frequency, &growth);
    assert_within("frequency", frequency, 1.41245, 0.005);
    assert_within("damping", growth, -0.14701, 0.03);
    free(trial.rows);
}

TEST(two_stream_instability)
{
    plasma_trial trial = run_example("two-stream");
    assert_within("growth", growth_between(&trial, 3e-3, 3e-2), 0.125, 0.01);
    free(trial.rows);
}

TEST(weibel_instability)
{
    plasma_trial trial = run_example("weibel");
    assert_within("growth", growth_between(&trial, 1e-3, 1e-2), 0.57985, 0.01);
    free(trial.rows);
}

/* A pump at k = 5D scatters into a backward wave at 3D and a plasma wave at 8D. */
TEST(raman_backscatter)
{
    if (is_brief())
        skip();
    plasma_trial trial = {
        "local D = 0.5515016 grid { cells = 512, size = 2 * math.pi / D } time { stop = 400 }\n"
        "local function waves(x) local a, e, b = 0, 0, 0\n"
        "    for _, wave in ipairs {{0.02, 5 * D}, {2e-6, -3 * D}} do local size, k = wave[1], wave[2]\n"
        "        local slope = -size * math.sin(k * x)\n"
        "        a, e, b = a + size * math.cos(k * x), e + math.sqrt(1 + k^2) * slope, b + k * slope end\n"
        "    return a, e, b end\n"
        "species { name = 'e', charge = -1, mass = 1, density = 1, per_cell = 16, load = 'quiet',\n"
        "          drift = function(x) return 0, (waves(x)), 0 end }\n"
        "fields { E = function(x) local _, e = waves(x) return 0, e, 0 end,\n"
        "         B = function(x) local _, _, b = waves(x) return 0, 0, b end }\n"
        "history { every = 10, modes = {{'ex', 8}} }",
        .threads = 1};
    trial_run(&trial);
    line_fit fit = {0};
    for (const trial_row *row = trial.rows; row < trial.rows + trial.row_count; row++)
        if (row->time > 200)
            fit_add(&fit, row->time, log(hypot(row->mode[0], row->mode[1])));
    assert_within("growth", fit_slope(&fit), 0.015866, 0.02);
    trial_close(&trial);
}

/* For a pure oscillation, a(t - dt) + a(t + dt) = 2 cos(omega dt) a(t). */
TEST(light_follows_the_yee_dispersion_relation)
{
    plasma_trial trial = {
        "grid { cells = {16, 16, 16}, size = {16, 16, 16} } time { dt = 0.5, steps = 200 }\n"
        "fields { E = function(x, y, z) return 0, 0, math.cos(math.pi / 8 * (3 * x + 2 * y + z)) end }\n"
        "history { every = 1, modes = {{'ez', 3, 2, 1}} }"};
    trial_run(&trial);
    line_fit fit = {0};
    for (int64_t i = 1; i + 1 < trial.row_count; i++)
        fit_add(&fit, trial.rows[i].mode[0], trial.rows[i - 1].mode[0] + trial.rows[i + 1].mode[0]);
    assert_within("frequency", acos(fit_slope(&fit) / 2) / 0.5, 1.4351046, 1e-5 / 1.4351046);
    trial_close(&trial);
}

typedef struct {
    double velocities, count, greatest_gamma;
} orbit;

static void follow_orbit(plasma_trial *trial, void *context)
{
    orbit *path = context;
    int64_t count = 0;
    plain_particle *particles = trial_particles(trial, 0, &count);
    for (int64_t i = 0; i < count && i < 1; i++) { /* all four are alike, and at most one is between tiles */
        double gamma = hypot(hypot(1, particles[i].u[0]), hypot(particles[i].u[1], particles[i].u[2]));
        *path =
            (orbit){path->velocities + particles[i].u[0] / gamma, path->count + 1, fmax(path->greatest_gamma, gamma)};
    }
    free(particles);
}

TEST(a_test_electron_drifts_at_e_over_b)
{
    orbit path = {0};
    plasma_trial trial = {"grid { cells = 4, size = 4 } time { dt = 0.02, stop = 96.74 } history { every = 1 }\n"
                          "species { name = 'e', charge = -1, mass = 1, density = 1e-12, per_cell = 1 }\n"
                          "fields { E = {0, 0.5, 0}, B = {0, 0, 1} }",
                          .threads = 1, .at_row = follow_orbit, .context = &path};
    trial_run(&trial);
    assert_within("mean vx", path.velocities / path.count, 0.5, 0.001);
    assert_within("greatest gamma", path.greatest_gamma, 5.0 / 3, 0.001);
    trial_close(&trial);
}

int main(void)
{
    const struct CMUnitTest known_answers[] = {
        cmocka_unit_test(langmuir_wave),
        cmocka_unit_test(landau_damping),
        cmocka_unit_test(two_stream_instability),
        cmocka_unit_test(weibel_instability),
        cmocka_unit_test(raman_backscatter),
        cmocka_unit_test(light_follows_the_yee_dispersion_relation),
        cmocka_unit_test(a_test_electron_drifts_at_e_over_b),
    };
    return RUN_MPI_TESTS(known_answers);
}
