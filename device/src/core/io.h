// Reads and writes whole buffers, however the kernel splits them. Each returns whether it could.
#pragma once

#include "libc.h"

bool read_all(int fd, void *buffer, size_t size);
bool write_all(int fd, const void *buffer, size_t size);
