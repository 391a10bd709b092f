/* Servers that stay on real time while the services' clock moves. Their sleep alone does not show
 * that the lane is quiet, and a jump must not outrun their timers. */
#pragma once

#include "trial/state.h"

/* Lets the decoders play the timers that they have taken over from these servers. */
void real_time_tick(struct trial *trial);

/* Call it when all sleep. If one of them owes a prompt answer, waits a little and gives true. */
bool real_time_awaits_answer(struct trial *trial);

/* Asked before each jump. True while one of them has a timer that is short enough to wait for. */
bool real_time_holds_clock(struct trial *trial);
void real_time_hear_timer(struct trial *trial, struct server *server);

/* Call it before the sleepers wake. A trial whose clock has outrun a timer ends inconclusive. */
void real_time_note_jump(struct trial *trial, int64_t duration_us);

/* The timers that these servers have handed over to the services' clock. The first plays one that
 * is due, if there is one. */
bool real_time_tend(struct trial *trial);
int64_t real_time_longest_jump_us(const struct trial *trial);
void real_time_mourn(const struct replica *replica); /* Its process has died. */

/* A consumer that begins at the newest message, or has yet to declare its queue, would miss a
 * workload that did not wait for it. */
void real_time_let_clients_join(struct trial *trial);

/* settle.c */
void settle_while_starting(struct trial *trial, struct server *server);
