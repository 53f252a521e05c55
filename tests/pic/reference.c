#include "pic/reference.h"

#include "base/memory.h"

static double *field_at(const reference_plasma *plasma, const int64_t cell[3], int component)
{
    int64_t index = 0;
    for (int axis = 2; axis >= 0; axis--) {
        int64_t cells = plasma->deck->cells[axis];
        index = index * cells + (cell[axis] % cells + cells) % cells;
    }
    return &plasma->fields[index][component];
}

static void copy_tile_fields(reference_plasma *plasma, const domain_tile *tile, const cell_sample *samples)
{
    const int64_t *origin = tile->shape.origin;
    for (int i = 0, at[3]; i < tile_cells(&tile->shape); i++) {
        tile_locate(&tile->shape, i, at);
        for (int component = 0; component < FIELD_COMPONENTS; component++)
            *field_at(plasma, (int64_t[]){origin[0] + at[0], origin[1] + at[1], origin[2] + at[2]}, component) =
                samples[tile->first_cell + i].field[component];
    }
}

reference_plasma reference_copy(plasma_trial *trial)
{
    const pic_domain *domain = &trial->plan.domain;
    reference_plasma plasma = {.deck = trial->deck, .nearest_face = 1};
    plasma.fields = memory_allocate(domain->cells, sizeof *plasma.fields);
    trial_sample(trial);
    for (int64_t t = 0; t < range_size(domain->numbers); t++)
        copy_tile_fields(&plasma, &domain->tiles[t], trial->samples);
    for (int i = 0; i < trial->deck->species_count; i++)
        plasma.particles[i] = trial_particles(trial, i, &plasma.counts[i]);
    return plasma;
}

void reference_destroy(reference_plasma *plasma)
{
    free(plasma->fields);
    for (int i = 0; i < plasma->deck->species_count; i++)
        free(plasma->particles[i]);
}

/* Nearest value along the axes on which a component is staggered, and linear along the rest. */
static double field_for(const reference_plasma *plasma, const plain_particle *particle, int component)
{
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        int64_t cell[3];
        double weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            int high = corner >> axis & 1;
            double within =
                field_stagger(component, axis) > 0 ? 0 : particle->position[axis] - floor(particle->position[axis]);
            cell[axis] = (int64_t)floor(particle->position[axis]) + high;
            weight *= high ? within : 1 - within;
        }
        sum += weight * *field_at(plasma, cell, component);
    }
    return sum;
}

static double gamma_of(const double u[3])
{
    return sqrt(1 + u[0] * u[0] + u[1] * u[1] + u[2] * u[2]);
}

static double cross(const double a[3], const double b[3], int axis)
{
    return a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3];
}

static void boris(const reference_plasma *plasma, const deck_species *species, plain_particle *particle)
{
    double half = species->charge * plasma->deck->time.dt / (2 * species->mass);
    double *u = particle->u;
    double kick[3];
    double t[3];
    double turned[3];
    for (int axis = 0; axis < 3; axis++) {
        kick[axis] = half * field_for(plasma, particle, FIELD_EX + axis);
        u[axis] += plasma->step > 0 ? kick[axis] : 0;
    }
    for (int axis = 0; axis < 3; axis++)
        t[axis] = (plasma->step > 0 ? half : half / 2) * field_for(plasma, particle, FIELD_BX + axis) / gamma_of(u);
    for (int axis = 0; axis < 3; axis++)
        turned[axis] = u[axis] + cross(u, t, axis);
    for (int axis = 0; axis < 3; axis++)
        u[axis] += 2 / pow(gamma_of(t), 2) * cross(turned, t, axis) + kick[axis];
}

/* The current of a straight move within a cell, by Simpson's rule, which is exact for a product of two linear weights.
 */
static void deposit(reference_plasma *plasma, const int64_t cell[3], const double from[3], const double to[3],
                    double charge)
{
    for (int edge = 0; edge < 12; edge++) {
        int axis = edge / 4;
        int64_t node[] = {cell[0], cell[1], cell[2]};
        double weights[] = {1.0 / 6, 4.0 / 6, 1.0 / 6};
        for (int side = 0; side < 2; side++) {
            int across = (axis + 1 + side) % 3;
            int high = edge >> side & 1;
            node[across] += high;
            for (int point = 0; point < 3; point++) {
                double within = from[across] + point * (to[across] - from[across]) / 2 - (double)cell[across];
                weights[point] *= high ? within : 1 - within;
            }
        }
        *field_at(plasma, node, FIELD_EX + axis) -=
            charge * (to[axis] - from[axis]) * plasma->deck->spacing[axis] * (weights[0] + weights[1] + weights[2]);
    }
}

/* Axes that are left out have one cell, and any move along them stays in it. */
static void move(reference_plasma *plasma, plain_particle *particle, double charge)
{
    const pic_deck *deck = plasma->deck;
    const double *start = particle->position;
    int64_t cells[2][3];
    double end[3] = {0};
    double relay[3];
    double before_faces = 0;
    double across_faces = 0;
    for (int axis = 0; axis < 3; axis++) {
        end[axis] = start[axis] + particle->u[axis] / gamma_of(particle->u) * deck->time.dt / deck->spacing[axis];
        cells[0][axis] = (int64_t)floor(start[axis]);
        cells[1][axis] = axis < deck->dims ? (int64_t)floor(end[axis]) : cells[0][axis];
        relay[axis] = (double)max64(cells[0][axis], cells[1][axis]);
        before_faces += cells[0][axis] != cells[1][axis] ? fabs(relay[axis] - start[axis]) : 0;
        across_faces += cells[0][axis] != cells[1][axis] ? fabs(end[axis] - start[axis]) : 0;
    }
    for (int axis = 0; axis < 3; axis++)
        if (cells[0][axis] == cells[1][axis])
            relay[axis] =
                start[axis] + (across_faces > 0 ? before_faces / across_faces : 1) * (end[axis] - start[axis]);
    deposit(plasma, cells[0], start, relay, charge);
    deposit(plasma, cells[1], relay, end, charge);
    for (int axis = 0; axis < 3 && axis < deck->dims; axis++) {
        particle->position[axis] = end[axis];
        plasma->nearest_face = fmin(plasma->nearest_face, fabs(end[axis] - round(end[axis])));
    }
}

/* `to` += factor * curl `of`, by forward differences of E or backward ones of B. */
static void add_curl(reference_plasma *plasma, int to, int of, double factor)
{
    const pic_deck *deck = plasma->deck;
    int sense = of == FIELD_EX ? 1 : -1;
    for (int64_t i = 0; i < (int64_t)deck_cell_count(deck); i++) {
        int64_t cell[] = {i % deck->cells[0], i / deck->cells[0] % deck->cells[1], i / deck->cells[0] / deck->cells[1]};
        for (int term = 0; term < 6; term++) {
            int axis = term / 2;
            int along = (axis + 1 + term % 2) % 3;
            int component = of + 3 - axis - along;
            int64_t other[] = {cell[0], cell[1], cell[2]};
            other[along] += sense;
            double slope = sense * (*field_at(plasma, other, component) - *field_at(plasma, cell, component)) /
                           deck->spacing[along];
            *field_at(plasma, cell, to + axis) += (term % 2 ? -factor : factor) * slope;
        }
    }
}

void reference_step(reference_plasma *plasma)
{
    const pic_deck *deck = plasma->deck;
    for (int s = 0; s < deck->species_count; s++)
        for (int64_t i = 0; i < plasma->counts[s]; i++)
            boris(plasma, &deck->species[s], &plasma->particles[s][i]);
    add_curl(plasma, FIELD_BX, FIELD_EX, -deck->time.dt / 2);
    for (int s = 0; s < deck->species_count; s++)
        for (int64_t i = 0; i < plasma->counts[s]; i++)
            move(plasma, &plasma->particles[s][i], deck->species[s].charge * plasma->particles[s][i].weight);
    add_curl(plasma, FIELD_EX, FIELD_BX, deck->time.dt);
    add_curl(plasma, FIELD_BX, FIELD_EX, -deck->time.dt / 2);
    plasma->step++;
}
