/* Wrong: confirms all that has been read, though some of it is not yet published. */
#include "relay/position.h"

guint64 position_to_confirm(const struct replication *replication, G_GNUC_UNUSED GQueue *owed)
{
    return replication->received;
}
