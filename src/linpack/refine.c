/*
 * Refinement to FP64 by flexible GMRES, with the factors as its preconditioner. Its first step is that of plain
 * refinement at the best length, so it is never slower, and it goes on converging where that stalls. A is made afresh
 * for each product. The basis is distributed like y, and the directions, which the factors make from it, like x.
 */
#include "linpack/schedule.h"

#include <math.h>
#include <string.h>

enum { STEPS = LU_MOST_ITERATIONS };

typedef struct {
    lu_solver *lu;
    int64_t rows, x_length;
    double *basis, *directions, *start;
    double triangle[STEPS][STEPS + 1]; /* the Hessenberg matrix's columns, once rotated */
    double cosines[STEPS], sines[STEPS];
    double target[STEPS + 1]; /* the right side, rotated likewise; its last element is the residual's norm */
} gmres;

int64_t lu_krylov_bytes(const lu_layout *layout)
{
    return (STEPS + 1) * (axis_local_length(&layout->rows) + lu_x_length(layout)) * (int64_t)sizeof(double);
}

/* One grid column speaks for all, so that every rank takes the same decisions. */
static double dot(const gmres *self, const double *a, const double *b)
{
    double sum = 0;
    for (int64_t i = 0; self->lu->layout.columns.rank == 0 && i < self->rows; i++)
        sum += a[i] * b[i];
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, self->lu->problem.grid->all);
    return sum;
}

static void add_multiple(double *to, double factor, const double *from, int64_t length)
{
    for (int64_t i = 0; i < length; i++)
        to[i] += factor * from[i];
}

static double normalise(const gmres *self, double *vector)
{
    double norm = sqrt(dot(self, vector, vector));
    for (int64_t i = 0; norm > 0 && i < self->rows; i++)
        vector[i] /= norm;
    return norm;
}

/* Arnoldi's step, by modified Gram-Schmidt. */
static void extend_basis(gmres *self, int step)
{
    lu_solver *lu = self->lu;
    double *next = self->basis + (step + 1) * self->rows;
    memcpy(lu->vectors.y.host, next - self->rows, self->rows * sizeof *next);
    lu_solve_again(lu);
    memcpy(self->directions + step * self->x_length, lu->vectors.x.host, self->x_length * sizeof *next);
    const lu_row_sums *sums = lu_multiply(lu);
    for (int64_t i = 0; i < self->rows; i++)
        next[i] = sums[i].product;
    double *column = self->triangle[step];
    for (int earlier = 0; earlier <= step; earlier++) {
        column[earlier] = dot(self, next, self->basis + earlier * self->rows);
        add_multiple(next, -column[earlier], self->basis + earlier * self->rows, self->rows);
    }
    column[step + 1] = normalise(self, next);
}

static void rotate(const gmres *self, int which, double *values)
{
    double upper = values[which];
    values[which] = self->cosines[which] * upper + self->sines[which] * values[which + 1];
    values[which + 1] = self->cosines[which] * values[which + 1] - self->sines[which] * upper;
}

static void triangulate(gmres *self, int step)
{
    double *column = self->triangle[step];
    for (int earlier = 0; earlier < step; earlier++)
        rotate(self, earlier, column);
    double length = hypot(column[step], column[step + 1]);
    self->cosines[step] = column[step] / length;
    self->sines[step] = column[step + 1] / length;
    self->target[step + 1] = 0;
    rotate(self, step, column);
    rotate(self, step, self->target);
}

static void correct_x(gmres *self, int steps)
{
    double *x = memcpy(self->lu->vectors.x.host, self->start, self->x_length * sizeof *x);
    for (int step = steps - 1; step >= 0; step--) {
        double amount = self->target[step] / self->triangle[step][step];
        add_multiple(self->target, -amount, self->triangle[step], step);
        add_multiple(x, amount, self->directions + step * self->x_length, self->x_length);
    }
}

/* Starts from the residual that lu_measure left, and lowers it by a factor. Returns the steps that it took. */
static int run_cycle(gmres *self, double factor, int most_steps)
{
    const lu_row_sums *sums = self->lu->row_sums.host;
    for (int64_t i = 0; i < self->rows; i++)
        self->basis[i] = sums[i].b - sums[i].product;
    memcpy(self->start, self->lu->vectors.x.host, self->x_length * sizeof(double));
    self->target[0] = normalise(self, self->basis);
    double goal = factor * self->target[0];
    int steps = 0;
    do {
        extend_basis(self, steps);
        triangulate(self, steps++);
    } while (steps < most_steps && fabs(self->target[steps]) > goal);
    correct_x(self, steps);
    return steps;
}

void lu_refine(lu_solver *lu)
{
    const double margin = 0.5; /* GMRES follows the 2-norm, and the check takes the largest element */
    double goal = lu->problem.threshold > 0 ? fmin(lu->problem.threshold, 1) : 1;
    gmres self = {lu, axis_local_length(&lu->layout.rows), lu_x_length(&lu->layout), .basis = lu->krylov.host};
    self.start = self.basis + (STEPS + 1) * self.rows;
    self.directions = self.start + self.x_length;
    lu_refinement *state = &lu->refinement;
    for (;;) {
        state->accuracy = lu_measure(lu);
        double residual = state->accuracy.residual;
        if (residual < goal || !isfinite(residual) || state->iterations == STEPS)
            return;
        state->iterations += run_cycle(&self, margin * goal / residual, STEPS - state->iterations);
    }
}
