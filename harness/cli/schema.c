/* `crashwindow schema`: prints the JSON Schema of scenario files, which travels in the program. */
#include "cli/command.h"

#include <errno.h>
#include <stdio.h>

static const char schema_text[] = {
#embed SCHEMA_FILE suffix(, 0)
};

static enum verdict schema(char **, GError **error)
{
    if (fputs(schema_text, stdout) < 0 || fflush(stdout) != 0)
        (void)FAIL(error, "cannot write the schema: %s", g_strerror(errno));
    return VERDICT_PASS;
}

const struct command schema_command = {
    .name = "schema",
    .operands = "",
    .summary = "Print the JSON Schema of scenario files, for editors",
    .details = "Example: crashwindow schema >crashwindow.schema.json\n",
    .run = schema,
};
