#include "worker.h"

#include "cache.h"
#include "clock.h"
#include "devices.h"
#include "io.h"
#include "log.h"
#include "record.h"
#include "replay.h"

static uint32_t read_word(int batch) {
    uint32_t word;
    if (!read_all(batch, &word, sizeof word)) fatal("the batch file is cut off", NULL);
    return word;
}

// NULL if there is no memory for them.
static uint8_t *read_bytes(int batch, uint32_t size) {
    uint8_t *bytes = calloc(1, size ? size : 1);
    if (!bytes) lseek(batch, size, SEEK_CUR);
    if (bytes && !read_all(batch, bytes, size)) fatal("the batch file is cut off", NULL);
    return bytes;
}

static NnDevice *read_device(int batch) {
    uint32_t size = read_word(batch);
    uint8_t *name = read_bytes(batch, size);
    if (!name) fatal("the phone is out of memory", NULL);
    NnDevice *device = device_named((Bytes){size, name});
    free(name);
    return device;
}

static Result run_next_job(int batch, NnDevice *device) {
    uint32_t size = read_word(batch);
    uint8_t *encoded = read_bytes(batch, size);
    if (!encoded) return LOST(NO_MEMORY);
    Job job;
    Result result = job_parse(&job, (Bytes){size, encoded});
    if (result.status == STATUS_OK) result = replay(&job, device);
    job_free(&job);
    free(encoded);
    return result;
}

void send_result(Result result) {
    if (result.status != STATUS_OK) log_send_tail();
    record_begin(RECORD_DONE);
    record_word(result.status);
    record_word(result.code);
    record_text(result.text);
    record_send();
}

void run_batch(const char *path, uint32_t first, uint32_t hold_milliseconds) {
    int batch = open(path, O_RDONLY | O_CLOEXEC);
    if (batch < 0) fatal("can't open ", path);
    if (read_word(batch) != PROTOCOL_VERSION) {
        fatal("the batch is for another version of the shim", NULL);
    }
    cache_locate(path);
    NnDevice *device = read_device(batch);
    uint32_t count = read_word(batch);
    for (uint32_t index = 0; index < first; index++) lseek(batch, read_word(batch), SEEK_CUR);
    uint64_t stop_at = UINT64_MAX;
    for (uint32_t index = first; index < count; index++) {
        log_clear();
        send_word(RECORD_JOB, index);
        // The result waits until all is freed, so a crash while freeing falls on this job too.
        Result result = run_next_job(batch, device);
        send_result(result);
        // A dead driver may decline all that follows. The host starts a new shim, which reconnects.
        if (failed_with(result, NN_DEAD_OBJECT)) break;
        if (now() > stop_at) break;
        bool is_held = result.status != STATUS_OK && result.status != STATUS_UNAVAILABLE;
        if (is_held && stop_at == UINT64_MAX) stop_at = now() + hold_milliseconds * 1000000ull;
    }
    close(batch);
}
