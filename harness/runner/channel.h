/* A channel carries JSON between the runner and one worker: a length, then that many bytes.
 * Both calls block, and fail when the other end has gone. */
#pragma once

#include "model/common.h"

/* Takes `message`. */
bool channel_send(int channel, json_t *message);

json_t *channel_receive(int channel);
