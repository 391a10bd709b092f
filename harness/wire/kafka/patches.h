/* The three things that the proxy changes in passing. Each keeps the frame's size. */
#pragma once

#include "wire/kafka/apis.h"

/* The broker's address becomes the route's, wherever an answer has it. */
void kafka_patch_addresses(GString *answer, int broker_port, int route_port);

/* An ApiVersions answer offers no later versions than the decoder reads, like an older broker's. */
void kafka_patch_versions(struct kafka_call call, GString *answer);

/* A Fetch asks the broker not to wait. `body` is where its message begins. */
void kafka_patch_wait(const json_t *request, GString *frame, size_t body);
