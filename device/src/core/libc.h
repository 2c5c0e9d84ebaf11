// Declares all that the shim takes from bionic. The build makes a stub libc.so of these names.
// Keep to calls whose structs and constants are the same in glibc, for which it is built too.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { STDIN = 0, STDOUT = 1, STDERR = 2 };
enum { O_RDONLY = 0, O_RDWR = 2, O_CREAT = 0100, O_APPEND = 02000, O_CLOEXEC = 02000000 };
enum { SEEK_CUR = 1, SEEK_END = 2 };
enum { PROT_READ = 1, PROT_WRITE = 2, MAP_SHARED = 1 };
enum { EINTR = 4, POLLIN = 1, WNOHANG = 1, SIGKILL = 9, PR_SET_PDEATHSIG = 1, _IONBF = 2 };
enum { CLOCK_REALTIME = 0, CLOCK_MONOTONIC = 1 };

#define MAP_FAILED ((void *)-1)
#define errno (*__errno())

struct pollfd {
    int fd;
    short events;
    short revents;
};

struct timespec {
    long seconds;
    long nanoseconds;
};

struct dirent {
    uint64_t inode;
    int64_t offset;
    uint16_t length;
    uint8_t type;
    char name[256];
};

extern void *stdout;

_Noreturn void __libc_init(void *stack, void *on_exit, int main(int, char **), void *structors);
_Noreturn void __libc_start_main(int main(int, char **), int argc, char **argv, void *init, ...);
_Noreturn void _exit(int status);
int *__errno(void);

void *calloc(size_t count, size_t size);
void free(void *memory);
void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *memory, int byte, size_t size);
int memcmp(const void *left, const void *right, size_t size);
size_t strlen(const char *text);
int strcmp(const char *left, const char *right);
unsigned long strtoul(const char *text, char **end, int base);
int setvbuf(void *stream, char *buffer, int mode, size_t size);

int open(const char *path, int flags, ...);
int openat(int folder, const char *name, int flags, ...);
int close(int fd);
int dup2(int from, int to);
int pipe2(int fds[2], int flags);
int unlink(const char *path);
int unlinkat(int folder, const char *name, int flags);
int ftruncate(int fd, long size);
long lseek(int fd, long offset, int whence);
long read(int fd, void *buffer, size_t size);
long pread(int fd, void *buffer, size_t size, long offset);
long write(int fd, const void *buffer, size_t size);
int poll(struct pollfd *fds, unsigned long count, int milliseconds);
void *mmap(void *address, size_t size, int protection, int flags, int fd, long offset);
int munmap(void *address, size_t size);

int mkdir(const char *path, unsigned mode);
int rmdir(const char *path);
void *opendir(const char *path);
struct dirent *readdir(void *folder);
int dirfd(void *folder);
int closedir(void *folder);

int clock_gettime(int clock, struct timespec *time);
int fork(void);
int getpid(void);
int getppid(void);
int kill(int pid, int signal);
int waitpid(int pid, int *status, int options);
int prctl(int option, ...);
long syscall(long number, ...);
