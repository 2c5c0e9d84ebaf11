#include "pool.h"

#include "core/libdl.h"

// Bionic has no memfd_create() before API 30.
#if defined(__aarch64__)
enum { SYS_MEMFD_CREATE = 279 };
#elif defined(__arm__)
enum { SYS_MEMFD_CREATE = 385 };
#elif defined(__x86_64__)
enum { SYS_MEMFD_CREATE = 319 };
#elif defined(__i386__)
enum { SYS_MEMFD_CREATE = 356 };
#endif

typedef int CreateRegion(const char *name, size_t size);

static int create_memfd(const char *name, size_t size) {
    int fd = syscall(SYS_MEMFD_CREATE, name, 0);
    if (fd < 0 || ftruncate(fd, size) == 0) return fd;
    close(fd);
    return -1;
}

static CreateRegion *find(const char *path, const char *name) {
    void *library = dlopen(path, RTLD_NOW);
    return library ? dlsym(library, name) : NULL;
}

// A phone's SELinux policy lets drivers use ashmem but not a shell's memfd, so that comes last.
static int create_region(size_t size) {
    static CreateRegion *create;
    if (!create) create = find("libandroid.so", "ASharedMemory_create");
    if (!create) create = find("libcutils.so", "ashmem_create_region");
    if (!create) create = create_memfd;
    return create("nnapi-conformance", size);
}

static Result share(Pool *pool, int fd) {
    void *mapped = mmap(NULL, pool->size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (mapped == MAP_FAILED) return LOST("the phone has no room to map shared memory");
    pool->mapped = mapped;
    NnMemory *memory = NULL;
    Result result = CALL(Memory_createFromFd, pool->size, PROT_READ | PROT_WRITE, fd, 0, &memory);
    pool->handle = memory;
    return result.status == STATUS_OK ? OK : LOST("NNAPI refused the shim's shared memory");
}

Result pool_open(Pool *pool) {
    if (!pool->is_shared) {
        pool->mapped = calloc(1, pool->size);
        return pool->mapped ? OK : LOST(NO_MEMORY);
    }
    int fd = create_region(pool->size);
    if (fd < 0) return LOST("the shim can't create shared memory");
    Result result = share(pool, fd);
    close(fd);  // NNAPI keeps a duplicate.
    return result;
}

void pool_close(Pool *pool) {
    if (pool->handle) nnapi.Memory_free(pool->handle);
    if (pool->mapped && pool->is_shared) munmap(pool->mapped, pool->size);
    if (!pool->is_shared) free(pool->mapped);
}

Result pool_renew(Pool *pool) {
    Pool former = *pool;
    pool->mapped = NULL;
    pool->handle = NULL;
    Result result = pool_open(pool);
    pool_close(&former);
    return result;
}
