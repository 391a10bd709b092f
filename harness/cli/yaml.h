/* Writes YAML that the scenario loader reads back as the same values. */
#pragma once

#include "model/common.h"

/* One scalar, on one line. `text` is valid UTF-8. */
void yaml_put_text(GString *yaml, const char *text);

/* The members of an object, in block style. */
void yaml_put_mapping(GString *yaml, json_t *mapping);
