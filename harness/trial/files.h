/* The files that services keep. A trial must not inherit them from the one before, whose clock was
 * hours ahead. */
#pragma once

#include "trial/state.h"

#define FILES_VARIABLE "CRASHWINDOW_FILES"

/* The lane's folder for them, which each trial gets empty. */
char *files_folder(const struct lane *lane);
bool files_reset(const struct lane *lane, GError **error);

/* Notes those that a finished trial has written near its services instead. */
void files_note_kept(struct trial *trial);
