// Takes one job through its stages, announcing each before it starts.
#pragma once

#include "batch.h"

// With no device the job is unpinned, and Android chooses where it runs.
Result replay(Job *job, NnDevice *device);
