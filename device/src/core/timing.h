// Times a runtime's calls, and sends the times.
#pragma once

#include "job.h"

#define UNKNOWN_TIME UINT64_MAX

// A Stopwatch leaves out the time in which this thread was ready to run but had no core, as that
// says how busy the phone is, and nothing of the driver.
typedef struct {
    uint64_t waited;
    uint64_t started;
} Stopwatch;

Stopwatch stopwatch_start(void);
uint64_t stopwatch_read(Stopwatch watch);  // In nanoseconds, as are all times here.

// Sends the times of a job's compilation and first run.
void send_times(uint64_t compiling, uint64_t executing, uint64_t in_driver, uint64_t on_hardware);

// Executes once on the first run's inputs, and sets `nanoseconds`.
typedef Result TimedExecution(void *context, uint64_t *nanoseconds);

// Does a job's timed executions, if it has any, and sends their times. It ends at the first that
// doesn't succeed, and returns that one's result.
Result time_executions(const Job *job, TimedExecution *execute, void *context);
