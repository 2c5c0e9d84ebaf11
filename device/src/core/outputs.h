// Sends the contents of an output to the host.
#pragma once

#include "job.h"

// Sends the region in DATA records. If it equals `first`, the first run's output, one SAME record
// stands for them. The data of `first` may be NULL.
void send_data(Region region, Bytes first);
