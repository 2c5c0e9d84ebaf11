// Executes a compiled job once for each of its runs, and sends what each gave.
#pragma once

#include "compile.h"

// If the first run fails, so does the job. A later run's failure is only reported in its REPEAT
// record, unless the driver died.
Result execute(const Model *model, const Compilation *compilation);
