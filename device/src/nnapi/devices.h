// Lists and finds the devices that NNAPI offers: the accelerators, and Android's own CPU.
#pragma once

#include "model.h"

// Sends the RUNTIME record, and then a DEVICE record for each device.
void devices_send(void);

// Returns the device of this name, or NULL if NNAPI lists none.
NnDevice *device_named(Bytes name);

// Returns whether a device is below a feature level. That is false for NULL, and for a device that
// won't tell its level.
bool device_is_older(NnDevice *device, int64_t level);
