// The devices that NNAPI offers: accelerators, and Android's own CPU.
#pragma once

#include "batch.h"

// Sends the RUNTIME record, then a DEVICE record for each.
void devices_send(void);

// The device of this name, or NULL for no name, which means unpinned. Exits if there is none.
NnDevice *device_named(Bytes name);

// False for no device, and for one that won't tell its feature level.
bool device_is_older(NnDevice *device, int64_t level);

// Blocks until that device's driver is alive.
Result device_wait(const char *name);
