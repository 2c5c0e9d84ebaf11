// Executes a compiled job once for each of its runs, and sends what each gave.
#pragma once

#include "compile.h"

// The first run's failure is the job's. A later one's is only reported, unless the driver died.
Result execute(const Job *job, const Compilation *compilation);
