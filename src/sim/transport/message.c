#include "sim/transport/message.h"

#include "sim/engine/halt.h"

#include <stdlib.h>
#include <string.h>

object_pool message_pool;
static int64_t payloads_owned;

void messages_open(void)
{
    pool_open(&message_pool, sizeof(message_state), INT32_MAX);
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

static void own_payload(message_state *message, void *payload)
{
    message->visible.payload = payload;
    message->owns_payload = true;
    message->left_payload_behind = false;
    payloads_owned++;
}

sim_message *message_create(int64_t bytes, bool has_payload)
{
    message_state *message = message_at(pool_take(&message_pool));
    message->visible = (sim_message){.bytes = bytes, .payload = has_payload ? message->inline_payload : NULL};
    message->left_payload_behind = false;
    if (has_payload && bytes > INLINE_PAYLOAD)
        own_payload(message, reallocate_or_halt(NULL, (size_t)bytes));
    return &message->visible;
}

void message_release(sim_message *message)
{
    free_payload((message_state *)message);
    pool_free(&message_pool, message_number((message_state *)message));
}

static size_t travelling_payload(const message_state *message)
{
    return message->owns_payload && leg_has_data(message->leg) ? (size_t)message->visible.bytes : 0;
}

size_t message_luggage_bytes(uint32_t number)
{
    return sizeof(message_state) + travelling_payload(message_at(number));
}

void message_pack(uint32_t number, void *luggage)
{
    message_state *message = message_at(number);
    char *payload = mempcpy(luggage, message, sizeof *message);
    if (travelling_payload(message) > 0) {
        memcpy(payload, message->visible.payload, travelling_payload(message));
    } else if (message->owns_payload) {
        message->owns_payload = false;
        payloads_owned--;
    }
    message_release(&message->visible);
}

/* A message that has left its payload behind moves only once more, back to it. */
uint32_t message_unpack(const void *luggage)
{
    uint32_t number = pool_take(&message_pool);
    message_state *message = memcpy(message_at(number), luggage, sizeof *message);
    size_t bytes = travelling_payload(message);
    if (bytes > 0) {
        own_payload(message, memcpy(reallocate_or_halt(NULL, bytes), (const char *)luggage + sizeof *message, bytes));
    } else if (message->owns_payload) {
        message->owns_payload = false;
        message->left_payload_behind = true;
    } else if (message->left_payload_behind) {
        own_payload(message, message->visible.payload);
    } else if (message->visible.payload) {
        message->visible.payload = message->inline_payload;
    }
    return number;
}
