// The backend that replays jobs into NNAPI.
#pragma once

#include "core/backend.h"

extern const Backend NNAPI_BACKEND;
