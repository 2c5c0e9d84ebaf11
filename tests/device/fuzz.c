// Feeds the shim's worker damaged batch files, under ASan and UBSan. Each runtime is a stub that
// touches all the memory that it is handed, and now and then fails.
//
//     fuzz BACKEND SEED ROUNDS WORK_FILE BATCH...
//
// The shim's sources are built with its system calls renamed to the fuzz_ functions below.
#include "fuzz.h"

#include "core/record.h"
#include "core/worker.h"
#include "litert/backend.h"
#include "nnapi/backend.h"

int printf(const char *format, ...);
long pwrite(int fd, const void *buffer, size_t size, long offset);
int dup(int fd);

enum { MAX_BATCH = 16384, MAX_POOL = 1 << 20, HEADER_WORDS = 5, LAST_ERROR = 14 };

static uint64_t state;
static void *after_exit[5];
static uint32_t statuses[STATUS_LOST + 1], exits;
static volatile uint8_t sink;

uint32_t draw(uint32_t limit) {
    state = state * 6364136223846793005 + 1442695040888963407;
    return (state >> 33) % limit;
}

void fuzz_exit(int status) { __builtin_longjmp(after_exit, 1); }

// Allocates on the heap, where ASan sees every byte past its end.
void *fuzz_mmap(void *address, size_t size, int protection, int flags, int fd, long offset) {
    return size <= MAX_POOL ? calloc(1, size) : MAP_FAILED;
}

int fuzz_munmap(void *address, size_t size) { return free(address), 0; }
static int create_region(const char *name, size_t size) { return dup(STDIN); }
void *fuzz_dlopen(const char *path, int flags) { return &state; }

void *fuzz_dlsym(void *library, const char *name) {
    return strcmp(name, "ASharedMemory_create") ? litert_stub(name) : create_region;
}

long fuzz_write(int fd, const void *buffer, size_t size) {
    const Record *record = buffer;
    if (fd == STDOUT && record->header.kind == RECORD_DONE) statuses[record->payload[0]]++;
    return size;
}

int answer(void) { return draw(200) ? 0 : 1 + draw(LAST_ERROR); }

int touch(const void *memory, size_t size) {
    if (size) sink = ((const uint8_t *)memory)[0] + ((const uint8_t *)memory)[size - 1];
    return answer();
}

static uint32_t other_word(uint32_t word) {
    uint32_t choices[] = {
        draw(4), draw(16), word + 1, word - 1, word + 4096, word ^ 1u << draw(32), -draw(16),
        1u << draw(32),
    };
    return choices[draw(sizeof choices / sizeof *choices)];
}

// Damages a batch and returns its new size. Most changes are inside its one job, whose length is
// then put right, so that the parser gets far.
static size_t damage(uint32_t *words, uint32_t count) {
    for (uint32_t changes = 1 + draw(3); changes-- && count > HEADER_WORDS + 1;) {
        uint32_t at = HEADER_WORDS + draw(count - HEADER_WORDS);
        uint32_t kind = draw(16);
        if (kind == 0) {
            for (count--; at < count; at++) words[at] = words[at + 1];
        } else if (kind == 1) {
            for (uint32_t i = count++; i > at; i--) words[i] = words[i - 1];
        } else if (kind == 2) {
            words[at] = 0;  // An empty list, and the last thing in the job.
            count = at + 1;
        } else {
            words[at] = kind == 3 ? words[draw(count)] : other_word(words[at]);
        }
    }
    words[HEADER_WORDS - 1] = 4 * (count - HEADER_WORDS);
    uint32_t *in_header = &words[draw(HEADER_WORDS)];
    if (!draw(32)) *in_header = other_word(*in_header);
    return draw(64) ? 4 * count : draw(4 * count);
}

static void run(const Backend *backend, const char *path) {
    int next_fd = dup(STDIN);
    close(next_fd);
    if (__builtin_setjmp(after_exit)) {
        exits++;
        close(next_fd);  // The worker left the batch file open.
        return;
    }
    run_batch(backend, path, !draw(64), UINT32_MAX);
}

int main(int argc, char **argv) {
    const Backend *backend = &NNAPI_BACKEND;
    if (!strcmp(argv[1], LITERT_CLASSIC_BACKEND.name)) backend = &LITERT_CLASSIC_BACKEND;
    if (!strcmp(argv[1], LITERT_COMPILED_BACKEND.name)) backend = &LITERT_COMPILED_BACKEND;
    install_nnapi_stubs();
    if (backend != &NNAPI_BACKEND) backend->load("");
    argc--, argv++;
    state = strtoul(argv[1], NULL, 10);
    int work = open(argv[3], O_RDWR | O_CREAT, 0600);
    for (unsigned long rounds = strtoul(argv[2], NULL, 10); rounds--;) {
        static uint32_t words[MAX_BATCH];
        int sample = open(argv[4 + draw(argc - 4)], O_RDONLY);
        size_t size = damage(words, read(sample, words, sizeof words / 2) / 4);
        close(sample);
        pwrite(work, words, size, 0);
        ftruncate(work, size);
        run(backend, argv[3]);
    }
    printf("computed=%u lost=%u fatal=%u\n", statuses[STATUS_OK], statuses[STATUS_LOST], exits);
    return 0;
}
