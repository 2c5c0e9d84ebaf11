// Creates the classic API's delegates. There is one at a time.
#pragma once

#include "classic_types.h"
#include "request.h"

// Creates the request's delegate, or returns LOST. Even the CPU's own kernels have one.
Result delegate_create(const Request *request, TfDelegate **delegate);

void delegate_destroy(TfDelegate *delegate);
