#include "energy/meter.h"

#include "base/host_clock.h"
#include "base/memory.h"
#include "energy/counter.h"

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Polls are spaced out to keep within a share of one core, however slow a driver is. */
static const double core_share = 0.002;
static const double shortest_interval = 0.05;
static const double longest_interval = 5;

struct energy_meter {
    domain_list list;
    energy_counter counters[MOST_DOMAINS];
    double opened;
    meter_sink sink;
    pthread_mutex_t lock;
    pthread_cond_t closing;
    pthread_t thread;
    bool has_thread, is_closing;
};

/* A driver may be busy for a moment. */
static double read_patiently(const energy_domain *domain, const energy_counter *counter)
{
    double raw = domain->read(domain);
    for (int retry = 0; retry < 5 && isnan(raw) && !counter->has_missed; retry++) {
        sleep_seconds(1e-3);
        raw = domain->read(domain);
    }
    return raw;
}

static void poll_locked(energy_meter *meter, meter_tally *tally)
{
    tally->seconds = host_seconds() - meter->opened;
    for (int i = 0; i < meter->list.count; i++) {
        const energy_domain *domain = &meter->list.domains[i];
        energy_counter *counter = &meter->counters[i];
        counter_advance(counter, domain, read_patiently(domain, counter), tally->seconds);
        tally->joules[i] = counter->has_missed ? NAN : counter->joules;
        tally->lapses[i] = counter->lapses;
        tally->stalls[i] = counter->stalls;
    }
}

static domain_state state_of(const meter_tally *tally, int i, double period)
{
    if (isnan(tally->joules[i]) || tally->lapses[i] > 0)
        return DOMAIN_UNREADABLE;
    if (tally->joules[i] > 0)
        return tally->stalls[i] > 0 ? DOMAIN_STUCK : DOMAIN_READ;
    return tally->seconds > fmax(0.25, 5 * period) ? DOMAIN_STUCK : DOMAIN_TOO_BRIEF;
}

static void leave_out(domain_reading *domain, const char *reason)
{
    snprintf(domain->left_out, sizeof domain->left_out, "%s", reason);
}

/* A part that cannot be read at all is left out, and said to be. One that can be read only in part spoils the total. */
static void sum_parts(const domain_list *list, energy_reading *reading)
{
    int read[PART_COUNT] = {0};
    int failed[PART_COUNT] = {0};
    for (int i = 0; i < list->count; i++)
        if (!list->domains[i].left_out)
            (reading->domains[i].state == DOMAIN_READ ? read : failed)[list->domains[i].part]++;
    for (int i = 0; i < list->count; i++) {
        domain_reading *domain = &reading->domains[i];
        domain_part part = list->domains[i].part;
        if (list->domains[i].left_out)
            continue;
        if (read[part] == 0)
            leave_out(domain, domain_state_name(domain->state));
        else if (part == PART_MEMORY && read[PART_PACKAGE] == 0)
            leave_out(domain, "its package was not read");
        else
            reading->joules += domain->joules;
        reading->is_partial |= *domain->left_out != '\0';
    }
    reading->joules = reading->joules > 0 ? reading->joules : NAN;
}

static void interpret_locked(const energy_meter *meter, const meter_tally *tally, energy_reading *reading)
{
    *reading = (energy_reading){.seconds = tally->seconds, .nodes = 1, .domain_count = meter->list.count};
    for (int i = 0; i < meter->list.count; i++) {
        const energy_domain *source = &meter->list.domains[i];
        domain_reading *domain = &reading->domains[i];
        double period = counter_period(&meter->counters[i], source);
        memcpy(domain->name, source->name, sizeof domain->name);
        snprintf(domain->source, sizeof domain->source, "%s", source->source);
        leave_out(domain, source->left_out ? source->left_out : "");
        domain->state = state_of(tally, i, period);
        domain->joules = domain->state == DOMAIN_READ ? tally->joules[i] : NAN;
        if (!source->left_out)
            reading->period = fmax(reading->period, period);
        if (!source->left_out && !meter->counters[i].has_begun && source->remedy && !*reading->remedy)
            snprintf(reading->remedy, sizeof reading->remedy, "%s", source->remedy);
    }
    sum_parts(&meter->list, reading);
}

static void sample_locked(energy_meter *meter)
{
    meter_tally tally;
    poll_locked(meter, &tally);
    if (!meter->sink.take)
        return;
    energy_reading reading;
    interpret_locked(meter, &tally, &reading);
    meter->sink.take(meter->sink.context, &reading);
}

static void *poll_until_closed(void *context)
{
    energy_meter *meter = context;
    double interval = shortest_interval;
    double cpu_at_start = clock_seconds(CLOCK_THREAD_CPUTIME_ID);
    pthread_mutex_lock(&meter->lock);
    for (int64_t polls = 1; !meter->is_closing; polls++) {
        struct timespec due = timespec_of(host_seconds() + interval);
        pthread_cond_clockwait(&meter->closing, &meter->lock, CLOCK_MONOTONIC, &due);
        sample_locked(meter);
        double cost = (clock_seconds(CLOCK_THREAD_CPUTIME_ID) - cpu_at_start) / (double)polls;
        interval = fmin(fmax(cost / core_share, shortest_interval), fmin(2 * interval, longest_interval));
    }
    pthread_mutex_unlock(&meter->lock);
    return NULL;
}

/* The thread takes none of the program's signals. */
static martlet_status start_thread(energy_meter *meter)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&meter->thread, NULL, poll_until_closed, meter);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    meter->has_thread = error == 0;
    return error == 0 ? MARTLET_OK : MARTLET_FAIL(MARTLET_FAILED, "cannot start the meter: %s", strerror(error));
}

martlet_status meter_open(const char *sysfs, meter_sink sink, energy_meter **meter)
{
    MARTLET_TRY(MEMORY_NEW(*meter, 1));
    energy_meter *made = *meter;
    made->sink = sink;
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->closing, NULL);
    domains_open(sysfs, &made->list);
    made->opened = host_seconds();
    meter_tally first;
    poll_locked(made, &first);
    martlet_status status = made->list.count > 0 ? start_thread(made) : MARTLET_OK;
    if (status != MARTLET_OK) {
        meter_close(made);
        *meter = NULL;
    }
    return status;
}

void meter_close(energy_meter *meter)
{
    if (!meter)
        return;
    pthread_mutex_lock(&meter->lock);
    meter->is_closing = true;
    pthread_cond_signal(&meter->closing);
    pthread_mutex_unlock(&meter->lock);
    if (meter->has_thread)
        pthread_join(meter->thread, NULL);
    domains_close(&meter->list);
    pthread_cond_destroy(&meter->closing);
    pthread_mutex_destroy(&meter->lock);
    free(meter);
}

void meter_mark(energy_meter *meter, meter_tally *mark)
{
    pthread_mutex_lock(&meter->lock);
    poll_locked(meter, mark);
    pthread_mutex_unlock(&meter->lock);
}

void meter_add_since(energy_meter *meter, const meter_tally *mark, meter_tally *sum)
{
    meter_tally now = {0};
    meter_mark(meter, &now);
    sum->seconds += now.seconds - mark->seconds;
    for (int i = 0; i < meter->list.count; i++) {
        sum->joules[i] += now.joules[i] - mark->joules[i];
        sum->lapses[i] += now.lapses[i] - mark->lapses[i];
        sum->stalls[i] += now.stalls[i] - mark->stalls[i];
    }
}

void meter_interpret(energy_meter *meter, const meter_tally *tally, energy_reading *reading)
{
    pthread_mutex_lock(&meter->lock);
    interpret_locked(meter, tally, reading);
    pthread_mutex_unlock(&meter->lock);
}

void meter_read_since(energy_meter *meter, const meter_tally *mark, energy_reading *reading)
{
    meter_tally tally = {0};
    meter_add_since(meter, mark, &tally);
    meter_interpret(meter, &tally, reading);
}
