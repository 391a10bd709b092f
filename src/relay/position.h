/* The position that change capture may confirm: after a crash, all before it is gone for good. */
#pragma once

#include "relay/replication.h"

/* `owed` holds the changes that were read and are not yet settled, oldest first. */
guint64 position_to_confirm(const struct replication *replication, GQueue *owed);
