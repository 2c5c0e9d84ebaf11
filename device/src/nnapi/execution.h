// Sets up and computes one NNAPI execution, with the calls that the job's mode asks for.
#pragma once

#include "model.h"

// Creates an execution that writes to `outputs`, which are the job's own or its spares.
// If `*execution` is set, free it whatever the result.
Result execution_create(const Model *model, const Run *run, const Region *outputs,
                        NnCompilation *compilation, NnExecution **execution);

// Computes an execution, and returns once it is complete. Only the burst mode has a `burst`. Only
// the fenced mode can have an `earlier` execution, which starts first and which this one waits for.
Result execution_compute(Mode mode, NnExecution *execution, NnBurst *burst, NnExecution *earlier);

// Sends the OUTPUT record, with the shape that the driver reports for one output. Before API 29
// that can't be asked, so the record is empty, which means the shape that the model declares.
Result send_shape(NnExecution *execution, uint32_t index);
