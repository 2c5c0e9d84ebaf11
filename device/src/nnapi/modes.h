// States what each mode needs of Android and of the driver.
#pragma once

#include "model.h"

// Returns UNAVAILABLE if this NNAPI lacks the job's mode, or would only imitate it for this device.
Result mode_check(const Model *model, NnDevice *device);
