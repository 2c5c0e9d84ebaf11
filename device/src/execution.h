// One NNAPI execution: its inputs and outputs, and the call that its mode computes it with.
#pragma once

#include "batch.h"

// `outputs` is the job's own or its spares. Free the execution whatever the result, if it is set.
Result execution_create(const Job *job, const Run *run, const Region *outputs,
                        NnCompilation *compilation, NnExecution **execution);

// Returns once it is complete. Only the burst mode has a `burst`. Only the fenced mode can have an
// `earlier` execution, which is started first and which the driver is told to wait for.
Result execution_compute(Mode mode, NnExecution *execution, NnBurst *burst, NnExecution *earlier);
