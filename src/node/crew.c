#include "node/crew.h"

#include "base/arith.h"
#include "node/backoff.h"

enum { SEAT_IDLE, SEAT_WORKING, SEAT_LEAVING };

static void set_state(crew_seat *seat, int state)
{
    atomic_store_explicit(&seat->state, state, memory_order_release);
}

static void await_idle(crew_seat *seats, int count)
{
    for (int i = 0; i < count; i++)
        for (int turns = 0; atomic_load(&seats[i].state) != SEAT_IDLE;)
            back_off(&turns);
}

int crew_take_seat(cpu_crew *crew)
{
    return atomic_fetch_add(&crew->seated, 1);
}

void crew_serve(cpu_crew *crew, int seat)
{
    crew_seat *mine = &crew->seats[seat];
    for (int state = SEAT_IDLE; state != SEAT_LEAVING;) {
        for (int turns = 0; (state = atomic_load(&mine->state)) == SEAT_IDLE;)
            back_off(&turns);
        if (state == SEAT_WORKING)
            mine->task(mine->context, seat + 1, mine->parts);
        set_state(mine, SEAT_IDLE);
    }
}

void crew_dismiss(cpu_crew *crew)
{
    int seated = atomic_exchange(&crew->seated, 0);
    for (int i = 0; i < seated; i++)
        set_state(&crew->seats[i], SEAT_LEAVING);
    await_idle(crew->seats, seated);
}

int crew_split(cpu_crew *crew, int64_t most_parts, crew_task task, void *context)
{
    if (crew->duty.attend)
        crew->duty.attend(crew->duty.context);
    int parts = (int)clamp64(most_parts, 1, 1 + atomic_load(&crew->seated));
    for (crew_seat *seat = crew->seats; seat < crew->seats + parts - 1; seat++) {
        seat->parts = parts;
        seat->task = task;
        seat->context = context;
        set_state(seat, SEAT_WORKING);
    }
    task(context, 0, parts);
    await_idle(crew->seats, parts - 1);
    return parts;
}
