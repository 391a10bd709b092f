/* Where one replica's preloaded library reports the libfiu points that its program passes. A point
 * is a step with one gate, before it. Refusing it makes the point fail. */
#pragma once

#include "wire/step.h"

#include <event2/event.h>

struct points;

struct points *points_open(struct event_base *events, const char *path, void *owner,
                           gate_watcher watch, GError **error);
void points_close(struct points *points);

/* Forgets the reports of a process that has died. No gate of it may be held. */
void points_sever(struct points *points);
