// Times a runtime's calls, and sends the times.
#pragma once

#include "job.h"

#define UNKNOWN_TIME UINT64_MAX

// A Duration is in nanoseconds, as are all times here.
typedef struct {
    uint64_t elapsed;
    uint64_t waited;  // For so much of it, this thread was ready to run but had no core.
} Duration;

// A Stopwatch holds the readings of a Duration's two clocks at its start.
typedef Duration Stopwatch;

Stopwatch stopwatch_start(void);
Duration stopwatch_read(Stopwatch watch);

// Sends the times of a job's compilation and first run.
void send_times(Duration compiling, Duration executing, uint64_t in_driver, uint64_t on_hardware);

// Executes once on the first run's inputs, and sets `duration`.
typedef Result TimedExecution(void *context, Duration *duration);

// Does a job's timed executions, if it has any, and sends their times. It ends at the first that
// doesn't succeed, and returns that one's result.
Result time_executions(const Job *job, TimedExecution *execute, void *context);
