// Memory for tensors: shared with a driver, or plain.
#pragma once

#include "batch.h"

// Call pool_close whatever the result.
Result pool_open(Pool *pool);
void pool_close(Pool *pool);

// Moves an open pool to new memory, at another address. What it held is lost.
Result pool_renew(Pool *pool);
