/* A vigil shortens the clock's strides while the services may still find a missing item. */
#pragma once

#include "trial/state.h"

void vigil_begin(struct trial *trial);
void vigil_end(struct trial *trial);
