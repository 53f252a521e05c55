/*
 * A device does a schedule's arithmetic. The schedule queues work through a kernel table and gets an event for each
 * call. Queued work may run at any later time and in any order that respects the events it was told to wait for.
 */
#ifndef MARTLET_NODE_DEVICE_H
#define MARTLET_NODE_DEVICE_H

#include "base/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Names one piece of queued work, and stays valid for the device's life. 0 is always complete. */
typedef uint64_t device_event;

/* Urgent work, when ready, goes before bulk work. */
typedef enum { QUEUE_BULK, QUEUE_URGENT } device_queue;

enum { DEVICE_MOST_WAITS = 2 };

typedef struct {
    device_queue queue;
    device_event after[DEVICE_MOST_WAITS];
} device_order;

/* Zeroed memory that both kernels and messages can use. `host` is NULL on a device that holds no data. */
typedef struct {
    void *host;
    int64_t bytes;
    bool is_on_device; /* then `host` is an address for MPI alone */
} device_buffer;

typedef struct compute_device compute_device;

/* What the schedule's thread must keep doing while a long job holds it. */
typedef struct {
    void (*attend)(void *context);
    void *context;
    bool is_full_time; /* so that thread takes no bulk work */
} device_duty;

typedef struct {
    martlet_status (*allocate)(compute_device *device, int64_t bytes, device_buffer *buffer);
    /* Accepts a buffer that was never allocated. */
    void (*release)(compute_device *device, device_buffer *buffer);
    /* Calls `schedule` on this thread with the device at its service. It must see all its events complete. */
    void (*drive)(compute_device *device, void (*schedule)(void *context), void *context);
    bool (*is_complete)(compute_device *device, device_event event);
    /* Lends the waiting schedule's thread to the device for a short while. */
    void (*work)(compute_device *device);
    void (*destroy)(compute_device *device);

    /* For a buffer that only kernels and messages touch. NULL if that is no different from `allocate`. */
    martlet_status (*allocate_for_messages)(compute_device *device, int64_t bytes, device_buffer *buffer);

    /* What a device needs to host a composite one. A held event stands for work elsewhere, until it is let go. */
    device_event (*hold)(compute_device *device);
    void (*let_go)(compute_device *device, device_event held);
    void (*set_duty)(compute_device *device, device_duty duty);
} device_ops;

/* The first member of each kind of device. */
struct compute_device {
    const device_ops *ops;
};

static inline void *buffer_at(device_buffer buffer, int64_t offset)
{
    return buffer.host ? (char *)buffer.host + offset : NULL;
}

/* For callers with no messages to keep moving. */
static inline void device_wait(compute_device *device, device_event event)
{
    while (!device->ops->is_complete(device, event))
        device->ops->work(device);
}

#endif
