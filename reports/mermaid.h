/* A sequence in Mermaid's language, which GitHub and GitLab draw in Markdown. */
#pragma once

#include "reports/sequence.h"

/* A whole fenced block. */
void mermaid_append(GString *markdown, const struct sequence *sequence);
