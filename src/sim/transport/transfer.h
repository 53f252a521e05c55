/*
 * Messages between ranks: matching, order, and the eager and rendezvous protocols. These go on while a rank computes,
 * as on an interface that offloads them. Only the rank itself touches its memory, when it finishes a transfer.
 * All functions here are for the running rank, within a call. Ranks are numbered as in the world.
 */
#ifndef MARTLET_SIM_TRANSPORT_TRANSFER_H
#define MARTLET_SIM_TRANSPORT_TRANSFER_H

#include <stdbool.h>
#include <stdint.h>

enum { ANY_PEER = -1, ANY_TAG = -1 };

/* A tag below ANY_TAG is private: ANY_TAG does not match it, and reports do not show it. */
typedef struct {
    uint64_t context;
    int32_t peer, tag;
} message_pattern;

/* What a receiver may read of a message. */
typedef struct {
    uint64_t context;
    int32_t label; /* not interpreted: MPI puts the sender's rank in the communicator here */
    int32_t tag;
    int64_t bytes;
    uint64_t terms; /* not interpreted: a collective says here how it was called */
    void *payload;  /* NULL if the message carries only its size */
} sim_message;

/* A send or a receive. The caller owns it, and keeps it in place until it is finished. */
typedef struct sim_transfer {
    /* Called from transfer_progress. It may start more transfers, or free this one. */
    void (*finish)(struct sim_transfer *transfer);
    /* A receive's message, which `finish` must see to the release of. NULL for a send, or if cancelled. */
    sim_message *message;
    message_pattern pattern;
    bool is_cancelled;
    /* The transport's own. */
    uint8_t stage;
    uint32_t order;
    struct sim_transfer *next;
} sim_transfer;

/* With room for a payload, if asked, for the caller to fill. */
sim_message *message_create(int64_t bytes, bool has_payload);
void message_release(sim_message *message);

/*
 * Takes over the message, whose label must be set, and sends it by the transfer's `pattern`. A synchronous send is not
 * finished until it has been matched. Returns true if the send is over already; `finish` is then not called.
 */
bool transfer_send(sim_transfer *transfer, sim_message *message, bool is_synchronous);

/* Posts a receive for the transfer's `pattern`. It is always finished later, never within this call. */
void transfer_receive(sim_transfer *transfer);

/* The message that a receive would match now, or NULL. It stays the transport's. */
sim_message *transfer_probe(message_pattern pattern);
/* Takes a probed message out of matching, and later receives it. The transfer needs only its `finish`. */
void transfer_claim(sim_message *message);
void transfer_receive_claimed(sim_transfer *transfer, sim_message *message);

/* The transfer is finished in any case: as cancelled, if it has not been matched and is not an eager send. */
void transfer_cancel(sim_transfer *transfer);

/* Finishes every transfer that is ready. Returns whether there was any. */
bool transfer_progress(void);

/*
 * Waits until a transfer is ready or, if probing, a new message has come that no receive matches. Then it does as
 * transfer_progress. Call it in a loop on the condition that is waited for.
 */
void transfer_wait(bool is_probing);

/* For a test or a probe that has found nothing: lets a little time pass, so that a loop on it ends. */
void transfer_poll_in_vain(void);

#endif
