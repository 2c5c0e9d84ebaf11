// Allocates a job's pools, and registers the shared ones with NNAPI.
#pragma once

#include "model.h"

// Allocates the memory. Call pool_close whatever the result.
Result pool_open(Pool *pool);
void pool_close(Pool *pool);

// Moves an open pool to new memory, at another address. What it held is lost.
Result pool_renew(Pool *pool);
