#include "worker.h"

#include "clock.h"
#include "io.h"
#include "log.h"
#include "record.h"

static uint32_t read_word(int batch) {
    uint32_t word;
    if (!read_all(batch, &word, sizeof word)) fatal("the batch file is cut off", NULL);
    return word;
}

// Returns the next bytes of the batch file, or skips them and returns NULL if memory is short.
static uint8_t *read_bytes(int batch, uint32_t size) {
    uint8_t *bytes = calloc(1, size ? size : 1);
    if (!bytes) lseek(batch, size, SEEK_CUR);
    if (bytes && !read_all(batch, bytes, size)) fatal("the batch file is cut off", NULL);
    return bytes;
}

static void open_device(const Backend *backend, int batch) {
    uint32_t size = read_word(batch);
    uint8_t *name = read_bytes(batch, size);
    if (!name) fatal("the phone is out of memory", NULL);
    Result result = backend->open_device ? backend->open_device((Bytes){size, name}) : OK;
    free(name);
    if (result.status != STATUS_OK) fatal(result.text, NULL);
}

static Result run_next_job(const Backend *backend, int batch, const char *path) {
    uint32_t size = read_word(batch);
    uint8_t *encoded = read_bytes(batch, size);
    if (!encoded) return LOST(NO_MEMORY);
    Parser parser = {.rest = {size, encoded}};
    Job job = job_parse(&parser);
    Result result = backend->run_job(&job, &parser, path);
    parser_free(&parser);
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

void run_batch(const Backend *backend, const char *path, uint32_t first,
               uint32_t hold_milliseconds) {
    int batch = open(path, O_RDONLY | O_CLOEXEC);
    if (batch < 0) fatal("can't open ", path);
    if (read_word(batch) != PROTOCOL_VERSION) {
        fatal("the batch is for another version of the shim", NULL);
    }
    open_device(backend, batch);
    uint32_t count = read_word(batch);
    for (uint32_t index = 0; index < first; index++) lseek(batch, read_word(batch), SEEK_CUR);
    uint64_t stop_at = UINT64_MAX;
    for (uint32_t index = first; index < count; index++) {
        log_clear();
        send_word(RECORD_JOB, index);
        // DONE is sent once all is freed, so that a crash while freeing counts against this job.
        Result result = run_next_job(backend, batch, path);
        send_result(result);
        // A dead driver may decline all that follows. The host starts a new shim, which reconnects.
        if (result.is_driver_dead) break;
        if (now() > stop_at) break;
        bool is_held = result.status != STATUS_OK && result.status != STATUS_UNAVAILABLE;
        if (is_held && stop_at == UINT64_MAX) stop_at = now() + hold_milliseconds * 1000000ull;
    }
    close(batch);
}
