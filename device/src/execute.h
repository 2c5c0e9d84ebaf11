// Runs a compiled model once, and sends its outputs.
#pragma once

#include "batch.h"

Result execute(const Job *job, NnCompilation *compilation);
