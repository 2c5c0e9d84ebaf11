// A Result says how one step of a job ended.
#pragma once

#include "libc.h"
#include "protocol.h"

typedef struct {
    Status status;
    uint32_t code;        // FAILED: the runtime's error code. DECLINED: an operation's index.
    const char *text;     // FAILED: the function that failed, if any. Otherwise the reason.
    bool is_driver_dead;  // The driver has died or may be damaged, so the batch ends here.
} Result;

#define NO_MEMORY "the phone has no memory for this model"

#define OK ((Result){.status = STATUS_OK})
#define LOST(why) ((Result){.status = STATUS_LOST, .text = (why)})
#define UNAVAILABLE(why) ((Result){.status = STATUS_UNAVAILABLE, .text = (why)})

// Returns from the calling function unless the step succeeded.
#define TRY(step)                                                \
    do {                                                         \
        Result step_result = (step);                             \
        if (step_result.status != STATUS_OK) return step_result; \
    } while (0)
