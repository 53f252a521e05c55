#include "sim/engine/peers.h"

#include "base/arith.h"
#include "sim/engine/halt.h"

#include <stdlib.h>
#include <string.h>

enum { KIND_BITS = 8, TERMS_PER_PARCEL = 512 };

/* Parcels, each after a word with its size and kind. */
typedef struct {
    uint64_t *words;
    size_t count, room;
} parcel_bag;

typedef struct {
    int64_t first;
    int64_t values[];
} terms;

typedef struct {
    int64_t exit_status;
    char message[STATUS_MESSAGE_BYTES];
} halt_notice;

sim_peers peers;

static struct {
    parcel_handler *handlers[PARCEL_KINDS];
    parcel_bag *outgoing, *incoming;
    peers_greeting *to_each, *from_each;
    int64_t first_tick; /* of the parcels posted */
    int64_t *sums;
    halt_notice halted; /* of the first process that has */
} post;

static size_t words_for(size_t bytes)
{
    return (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t);
}

static void reserve(parcel_bag *bag, size_t words)
{
    if (words > bag->room) {
        bag->words = reallocate_or_halt(bag->words, (words + words / 2) * sizeof *bag->words);
        bag->room = words + words / 2;
    }
}

void *peers_post(int to, parcel_kind kind, size_t bytes, int64_t tick)
{
    parcel_bag *bag = &post.outgoing[to];
    reserve(bag, bag->count + 1 + words_for(bytes));
    uint64_t *label = &bag->words[bag->count];
    bag->count += 1 + words_for(bytes);
    *label = bytes << KIND_BITS | kind;
    post.first_tick = min64(post.first_tick, tick);
    return label + 1;
}

static void deliver(parcel_bag *bag)
{
    for (size_t at = 0, bytes = 0; at < bag->count; at += 1 + words_for(bytes)) {
        bytes = bag->words[at] >> KIND_BITS;
        post.handlers[bag->words[at] % (1 << KIND_BITS)](&bag->words[at + 1], bytes);
    }
    bag->count = 0;
}

static void add_news(peers_news *all, const peers_news *more)
{
    all->next_tick = min64(all->next_tick, more->next_tick);
    all->packet_hops += more->packet_hops;
    all->unfinished_ranks += more->unfinished_ranks;
    all->busy_networks += more->busy_networks;
    all->stall_votes += more->stall_votes;
}

/* The parcels set out ahead of the greetings, so that their times overlap. */
static peers_news exchange(peers_news news)
{
    for (int other = 0; other < peers.count; other++) {
        const parcel_bag *bag = &post.outgoing[other];
        post.to_each[other] = (peers_greeting){news, (int64_t)(bag->count * sizeof *bag->words)};
        if (other != peers.index && bag->count > 0)
            peers.start_sending(peers.context, other, bag->words, post.to_each[other].bytes);
    }
    peers.greet(peers.context, post.to_each, post.from_each);
    for (int other = 0; other < peers.count; other++) {
        if (other == peers.index)
            continue;
        parcel_bag *bag = &post.incoming[other];
        add_news(&news, &post.from_each[other].news);
        bag->count = words_for((size_t)post.from_each[other].bytes);
        reserve(bag, bag->count);
        if (bag->count > 0)
            peers.receive(peers.context, other, bag->words, post.from_each[other].bytes);
        post.outgoing[other].count = 0;
    }
    peers.finish_sending(peers.context);
    return news;
}

static peers_news meet(peers_news news)
{
    news.busy_networks |= post.first_tick != NEVER;
    news.next_tick = min64(news.next_tick, post.first_tick);
    post.first_tick = NEVER;
    if (peers.count > 1)
        news = exchange(news);
    for (int from = 0; from < peers.count; from++)
        deliver(from == peers.index ? &post.outgoing[from] : &post.incoming[from]);
    return news;
}

peers_news peers_meet(peers_news own)
{
    peers_news all = meet(own);
    if (post.halted.exit_status)
        halt((int)post.halted.exit_status, "%s", post.halted.message);
    return all;
}

sim_time peers_latest(sim_time own)
{
    return -peers_meet((peers_news){-own}).next_tick;
}

static void on_terms(const void *parcel, size_t bytes)
{
    const terms *given = parcel;
    for (size_t i = 0; i < (bytes - sizeof *given) / sizeof *given->values; i++)
        post.sums[given->first + (int64_t)i] += given->values[i];
}

/* Most values are another process's concern, so runs of zeros are not sent. */
void peers_sum(int64_t *values, int64_t count)
{
    static const int64_t zeros[TERMS_PER_PARCEL];
    for (int64_t first = 0; peers.index > 0 && first < count; first += TERMS_PER_PARCEL) {
        size_t bytes = (size_t)min64(count - first, TERMS_PER_PARCEL) * sizeof *values;
        if (memcmp(values + first, zeros, bytes) == 0)
            continue;
        terms *parcel = peers_post(0, PARCEL_TERMS, sizeof *parcel + bytes, NEVER);
        parcel->first = first;
        memcpy(parcel->values, values + first, bytes);
    }
    post.sums = values;
    peers_meet((peers_news){NEVER});
}

static void on_halt(const void *parcel, size_t bytes)
{
    if (!post.halted.exit_status)
        memcpy(&post.halted, parcel, bytes);
}

static void ignore(const void *parcel, size_t bytes)
{
    (void)parcel, (void)bytes;
}

int peers_spread_halt(int exit_status)
{
    if (peers.count == 1 || post.halted.exit_status)
        return exit_status;
    for (int kind = 0; kind < PARCEL_KINDS; kind++)
        post.handlers[kind] = kind == PARCEL_HALT ? on_halt : ignore;
    for (int to = 0; to < peers.count; to++) {
        post.outgoing[to].count = post.incoming[to].count = 0;
        halt_notice *notice = peers_post(to, PARCEL_HALT, sizeof *notice, NEVER);
        notice->exit_status = exit_status;
        *stpncpy(notice->message, martlet_message(), sizeof notice->message - 1) = '\0';
    }
    meet((peers_news){NEVER});
    status_set_message("%s", post.halted.message);
    return (int)post.halted.exit_status;
}

void peers_set_handler(parcel_kind kind, parcel_handler *handler)
{
    post.handlers[kind] = handler;
}

void peers_open(sim_peers given)
{
    peers = given.count > 0 ? given : (sim_peers){.count = 1};
    size_t count = (size_t)peers.count;
    post = (__typeof__(post)){{[PARCEL_TERMS] = on_terms, [PARCEL_HALT] = on_halt},
                              zeros_or_halt(count, sizeof(parcel_bag)),
                              zeros_or_halt(count, sizeof(parcel_bag)),
                              zeros_or_halt(count, sizeof(peers_greeting)),
                              zeros_or_halt(count, sizeof(peers_greeting)),
                              NEVER};
}

void peers_close(void)
{
    for (int i = 0; i < peers.count; i++) {
        free(post.outgoing[i].words);
        free(post.incoming[i].words);
    }
    free(post.outgoing);
    free(post.incoming);
    free(post.to_each);
    free(post.from_each);
    post = (__typeof__(post)){0};
}
