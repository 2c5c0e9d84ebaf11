#include "timing.h"

#include "clock.h"
#include "guards.h"
#include "record.h"

// A record wakes the supervisor and adbd, which disturbs the next execution, so times are gathered.
enum { MOST_GATHERED = 1024, GATHER_NANOSECONDS = 20000000 };

// Returns how long this thread has waited for a core, or 0 if the kernel doesn't tell.
static uint64_t waited(void) {
    static int file;
    if (!file) file = open("/proc/self/schedstat", O_RDONLY | O_CLOEXEC);
    char text[80] = {0};
    const char *at = text;
    pread(file, text, sizeof text - 1, 0);
    while (*at && *at++ != ' ') continue;  // The first number is the time on a core.
    uint64_t nanoseconds = 0;
    while (*at >= '0' && *at <= '9') nanoseconds = 10 * nanoseconds + (*at++ - '0');
    return nanoseconds;
}

Stopwatch stopwatch_start(void) {
    uint64_t before = waited();
    return (Stopwatch){now(), before};
}

Duration stopwatch_read(Stopwatch watch) {
    uint64_t elapsed = now() - watch.elapsed;
    uint64_t wait = waited() - watch.waited;
    return (Duration){elapsed, wait < elapsed ? wait : 0};  // A longer wait lay outside it.
}

void send_times(Duration compiling, Duration executing, uint64_t in_driver, uint64_t on_hardware) {
    uint64_t times[] = {compiling.elapsed, executing.elapsed, in_driver,
                        on_hardware,       compiling.waited,  executing.waited};
    record_begin(RECORD_TIMES);
    record_bytes(times, sizeof times);
    record_send();
}

static void send_timed(const Duration *times, uint32_t count) {
    record_begin(RECORD_TIMED);
    record_bytes(times, count * sizeof *times);
    record_send();
}

Result time_executions(const Job *job, TimedExecution *execute, void *context) {
    static Duration times[MOST_GATHERED];
    if (!job->timed_count) return OK;
    send_timed(times, 0);
    guards_lay(job, 0);
    for (uint32_t left = job->timed_count; left;) {
        uint64_t send_at = now() + GATHER_NANOSECONDS;
        uint32_t count = 0;
        do {
            TRY(execute(context, &times[count++]));
        } while (--left && count < MOST_GATHERED && now() < send_at);
        send_timed(times, count);
    }
    return OK;
}
