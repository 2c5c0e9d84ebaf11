#include "io.h"

bool read_all(int fd, void *buffer, size_t size) {
    for (size_t done = 0; done < size;) {
        long count = read(fd, (char *)buffer + done, size - done);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) return false;
        done += count;
    }
    return true;
}

bool write_all(int fd, const void *buffer, size_t size) {
    for (size_t done = 0; done < size;) {
        long count = write(fd, (const char *)buffer + done, size - done);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) return false;
        done += count;
    }
    return true;
}
