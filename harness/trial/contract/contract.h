/* Plays the cases of the `idempotent` checks, after the workload. */
#pragma once

#include "trial/state.h"

void contracts_play(struct trial *trial);
void contracts_notice_retry(struct trial *trial); /* Of a derived request, before it is sent. */

/* When the trial has settled: an effect that came after its case was over is one too many. */
void contracts_conclude(struct trial *trial);

struct play;
void play_free(struct play *play);
