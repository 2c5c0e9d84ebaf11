// Reads the phone's clocks, in nanoseconds.
#pragma once

#include "libc.h"

static inline uint64_t read_clock(int clock) {
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (uint64_t)time.seconds * 1000000000 + time.nanoseconds;
}

static inline uint64_t now(void) { return read_clock(CLOCK_MONOTONIC); }
