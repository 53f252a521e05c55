#include "sim/transport/message.h"

#include "sim/engine/halt.h"

#include <stdlib.h>

object_pool message_pool;
static int64_t payloads_owned;

void messages_open(void)
{
    pool_open(&message_pool, sizeof(message_state), UINT32_MAX);
}

static void free_payload(message_state *message)
{
    if (!message->owns_payload)
        return;
    free(message->visible.payload);
    message->owns_payload = false;
    payloads_owned--;
}

void messages_close(void)
{
    for (uint32_t number = 1; payloads_owned > 0; number++)
        free_payload(message_at(number));
    pool_close(&message_pool);
}

sim_message *message_create(int64_t bytes, bool has_payload)
{
    message_state *message = message_at(pool_take(&message_pool));
    message->visible = (sim_message){.bytes = bytes, .payload = has_payload ? message->inline_payload : NULL};
    if (has_payload && bytes > INLINE_PAYLOAD) {
        message->visible.payload = reallocate_or_halt(NULL, (size_t)bytes);
        message->owns_payload = true;
        payloads_owned++;
    }
    return &message->visible;
}

void message_release(sim_message *message)
{
    free_payload((message_state *)message);
    pool_free(&message_pool, message_number((message_state *)message));
}
