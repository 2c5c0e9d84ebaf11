#include "cache.h"

#include "core/clock.h"
#include "core/record.h"

#define SUFFIX ".cache"

static char path[4096];
static uint64_t token[4];

void cache_locate(const char *beside) {
    size_t length = strlen(beside);
    if (length + sizeof SUFFIX > sizeof path) fatal("this path is too long: ", beside);
    memcpy(path, beside, length);
    memcpy(path + length, SUFFIX, sizeof SUFFIX);
}

// Calls `visit` on each file in the folder, and returns how many times it gave true.
static uint32_t count_files(bool visit(int folder, const char *name)) {
    void *folder = opendir(path);
    if (!folder) return 0;
    uint32_t count = 0;
    for (struct dirent *entry; (entry = readdir(folder));) {
        if (entry->name[0] != '.') count += visit(dirfd(folder), entry->name);
    }
    closedir(folder);
    return count;
}

static bool has_contents(int folder, const char *name) {
    int fd = openat(folder, name, O_RDONLY | O_CLOEXEC);
    if (fd < 0) return false;
    long size = lseek(fd, 0, SEEK_END);
    close(fd);
    return size != 0;
}

static bool remove_file(int folder, const char *name) { return !unlinkat(folder, name, 0); }

Result cache_open(void) {
    cache_remove();  // A job that crashed may have left its folder.
    token[0] = read_clock(CLOCK_REALTIME);
    token[1] = getpid();
    token[2]++;
    return mkdir(path, 0700) ? LOST("the shim can't create a cache folder") : OK;
}

Result cache_attach(NnCompilation *compilation) {
    return CALL(Compilation_setCaching, compilation, path, (const uint8_t *)token);
}

bool cache_was_written(void) { return count_files(has_contents); }

void cache_remove(void) {
    count_files(remove_file);
    rmdir(path);
}
