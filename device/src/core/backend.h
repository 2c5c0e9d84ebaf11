// A Backend is the code that runs jobs on one runtime. The shim's first argument names it.
#pragma once

#include "job.h"

typedef struct {
    const char *name;

    // Loads the runtime from this library, or exits with the reason. It is called before the rest.
    void (*load)(const char *library);

    // Sends the records that describe the runtime and its devices.
    void (*list)(void);

    // Chooses the device for run_job and wait. An empty name leaves that choice to the runtime.
    // Returns LOST if the runtime has no such device. It is NULL if each job names its own device.
    Result (*open_device)(Bytes name);

    // Reads the rest of a job from `parser`, runs it, and sends the records between JOB and DONE.
    // It may keep files at any path that begins with `batch_path`.
    Result (*run_job)(Job *job, Parser *parser, const char *batch_path);

    // Blocks until the device's driver is alive. Returns UNAVAILABLE if the runtime can't tell.
    // It is NULL if the drivers run in the shim's own process.
    Result (*wait)(void);
} Backend;
