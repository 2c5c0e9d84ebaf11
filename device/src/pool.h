// Memory that the shim shares with a driver.
#pragma once

#include "batch.h"

// Call pool_close whatever the result.
Result pool_open(Pool *pool);
void pool_close(Pool *pool);
