// Reads a batch file, and gives its jobs to a backend in order.
#pragma once

#include "backend.h"

// Sends the DONE record. Unless the result is a success, the end of the log goes first.
void send_result(Result result);

// Runs the jobs from `first` on, so that the host can go on after a crash without pushing again.
// It begins no job later than `hold_milliseconds` after one that was declined, failed or was lost.
// The host can then ask about that one, without hanging up on a driver that is at work.
void run_batch(const Backend *backend, const char *path, uint32_t first,
               uint32_t hold_milliseconds);
