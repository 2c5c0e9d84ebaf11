// Android's shared memory, as a memfd with a name that the test runtime knows it by.
// CREATE is the name to export.
#define _GNU_SOURCE
#include <sys/mman.h>
#include <unistd.h>

int CREATE(const char *name, size_t size) {
    int fd = memfd_create("ashmem", 0);
    return ftruncate(fd, size) == 0 ? fd : -1;
}
