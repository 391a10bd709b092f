/* What the commands' options have in common. */
#include "cli/command.h"

bool faults_option(const char *text, fault_set *faults, GError **error)
{
    if (!text || fault_set_parse(text, faults, error))
        return true;
    g_prefix_error(error, "--faults: ");
    return false;
}
