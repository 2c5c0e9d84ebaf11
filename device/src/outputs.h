// Sends what an execution gave.
#pragma once

#include "batch.h"

Result send_shape(NnExecution *execution, uint32_t index);

// Sends only a SAME record if the region equals `first`, whose data may be NULL.
void send_data(Region region, Bytes first);
