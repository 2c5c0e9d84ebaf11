// Finds a driver's writes outside its outputs. The pools are filled with known bytes before each
// run, and compared with them afterwards.
#pragma once

#include "job.h"

// Writes the guard pattern, the inputs and the outputs' poison for the job's run of this index.
void guards_lay(const Job *job, uint32_t run);

// Returns whether every byte of every output holds the poison of this run.
bool outputs_hold_poison(const Job *job, const Run *run);

// Sends a GUARD_VIOLATION record for each input, constant and guarded pool that has changed.
// It overwrites the outputs, so send those first.
void guards_check(const Job *job, uint32_t run);
