#include "log.h"

#include "record.h"

static int log_fd = -1;

void log_open(const char *path) {
    log_fd = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (log_fd < 0) fatal("can't create ", path);
    unlink(path);
}

void log_capture(void) {
    dup2(log_fd, STDIN);  // It would otherwise hold adb's terminal open.
    dup2(log_fd, STDOUT);
    dup2(log_fd, STDERR);
    setvbuf(stdout, NULL, _IONBF, 0);  // A crash would otherwise lose what is still buffered.
}

void log_clear(void) { ftruncate(log_fd, 0); }

void log_send_tail(void) {
    static char tail[MAX_LOG];
    long end = lseek(log_fd, 0, SEEK_END);
    long size = pread(log_fd, tail, MAX_LOG, end > MAX_LOG ? end - MAX_LOG : 0);
    if (size <= 0) return;
    record_begin(RECORD_LOG);
    record_bytes(tail, size);
    record_send();
}
