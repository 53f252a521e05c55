#include "linpack/gpu/split.h"

#include <math.h>

/* How much of its average a rate keeps at each part. A step has about eight. */
static const double persistence = 0.85;

void provider_begin(provider *self, double flops, double now)
{
    if (self->parts++ == 0)
        self->since = now;
    self->backlog += flops;
}

void provider_finish(provider *self, double flops, double now)
{
    double kept = persistence * (self->weight > 0 ? self->weight : flops / self->rate);
    self->weight = kept + now - self->since;
    self->rate = (kept * self->rate + flops) / self->weight;
    self->since = now;
    self->backlog = --self->parts > 0 ? self->backlog - flops : 0;
}

void provider_passed_over(provider *self)
{
    const double recovery = 0.02;
    if (self->parts == 0)
        self->rate += recovery * (self->probed_rate - self->rate);
}

/* Finds the time at which all would finish. Any that is busy beyond it drops out, which brings it nearer. */
void split_work(const provider *providers, int count, double flops, bool is_urgent, double now, double *fractions)
{
    double *busy_for = fractions;
    for (int i = 0; i < count; i++) {
        const provider *one = &providers[i];
        double left = one->parts > 0 && !(is_urgent && i == 0) ? one->backlog / one->rate - (now - one->since) : 0;
        busy_for[i] = one->probed_rate > 0 ? fmax(left, 0) : INFINITY;
    }
    double finish = INFINITY;
    for (int round = 0; round < count; round++) {
        double work = flops;
        double rate = 0;
        for (int i = 0; i < count; i++) {
            if (busy_for[i] <= finish && isfinite(busy_for[i])) {
                work += busy_for[i] * providers[i].rate;
                rate += providers[i].rate;
            }
        }
        finish = work / rate;
    }
    for (int i = 0; i < count; i++)
        fractions[i] = busy_for[i] < finish ? (finish - busy_for[i]) * providers[i].rate / flops : 0;
}
