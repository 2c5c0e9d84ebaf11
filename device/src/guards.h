// Fills the pools before an execution, and afterwards reports what it should have left alone.
#pragma once

#include "batch.h"

// Lays the guard pattern, the inputs and the outputs' poison for the job's run of this index.
void guards_lay(const Job *job, uint32_t run);

// Whether every byte of every output holds the poison of this run.
bool outputs_hold_poison(const Job *job, const Run *run);

// Sends a TRESPASS record for each changed input, constant and guarded pool. Spoils the outputs.
void guards_check(const Job *job, uint32_t run);
