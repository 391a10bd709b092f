/* A message as one JSON object, for brokers that carry plain bytes. */
#pragma once

#include "base/message.h"

#include <stddef.h>

/* Every member is a string, so the payload arrives byte for byte. */
char *envelope_pack(const struct message *message);

/* A member that is no string reads as its JSON text, and a missing one as NULL. Bytes that are no
 * object become the payload, so that they can be parked. The caller clears the message. */
struct message envelope_open(const char *bytes, size_t size);
void envelope_clear(struct message *message);
