// The supervisor is the process that outlives a driver's crash or hang, and reports which it was.
#pragma once

#include "libc.h"

// The time limit for all that is no part of a job, such as loading the runtime.
enum { SETUP_MS = 60000 };

// Forks, and returns only in the worker, which then loads the runtime. The supervisor passes the
// worker's records to the host, kills it when a job takes too long, and sends the END record.
// Both end at once when the host stops listening.
void fork_worker(uint32_t start_milliseconds, uint32_t job_milliseconds);
