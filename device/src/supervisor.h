// The process that outlives a driver's crash or hang, and tells the host which it was.
#pragma once

#include "libc.h"

enum { SETUP_MS = 60000 };  // Enough for what is no part of a job, such as loading NNAPI.

// Forks, and returns only in the worker, which goes on to load NNAPI. The supervisor passes the
// worker's records to the host, kills it when a job takes too long, and sends the END record.
// Both end at once when the host stops listening.
void fork_worker(uint32_t start_milliseconds, uint32_t job_milliseconds);
