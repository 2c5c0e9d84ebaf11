#include "supervisor.h"

#include "io.h"
#include "log.h"
#include "record.h"

enum {
    TICK_MS = 10,
    TICKS_PER_ALIVE = 100,  // ALIVE records let the host tell a slow driver from a dead link.
    GATHER_MS = 1,
    WORTH_GATHERING_BELOW = 16384,
};

typedef struct {
    int pid;
    int pipe;
    bool exited;
    int wait_status;
    // Only waiting for the worker uses this up: a slow host or cable is not a slow driver.
    int64_t milliseconds_left;
    int ticks_since_alive;
} Worker;

static void tick(Worker *worker) {
    worker->milliseconds_left -= TICK_MS;
    if (++worker->ticks_since_alive == TICKS_PER_ALIVE) {
        worker->ticks_since_alive = 0;
        record_begin(RECORD_ALIVE);
        record_send();
    }
}

// Reads some of the worker's output, and returns its size. That is 0 once the worker is out of
// time, or has exited and left nothing more to read.
static size_t receive(Worker *worker, void *buffer, size_t room) {
    while (true) {
        struct pollfd watched[] = {{.fd = worker->pipe, .events = POLLIN}, {.fd = STDOUT}};
        if (poll(watched, 2, worker->exited ? 0 : TICK_MS) > 0) {
            if (watched[1].revents) _exit(1);  // The host has hung up. The worker dies with us.
            long count = read(worker->pipe, buffer, room);
            if (count > 0) return count;
            if (count == 0) worker->pipe = -1;  // poll() only sleeps from here on.
            continue;
        }
        if (worker->exited || worker->milliseconds_left <= 0) return 0;
        worker->exited = waitpid(worker->pid, &worker->wait_status, WNOHANG) != 0;
        tick(worker);
    }
}

// Returns the size of the whole records at the start of `bytes`. It also resets the worker's time
// limit where a job begins, where it ends, and with each report of timed executions.
static size_t scan(Worker *worker, const uint8_t *bytes, size_t size, uint32_t job_milliseconds) {
    size_t whole = 0;
    for (RecordHeader header; size - whole >= sizeof header;) {
        memcpy(&header, bytes + whole, sizeof header);
        if (header.size > MAX_PAYLOAD) {
            write_all(STDOUT, bytes, whole);
            fatal("the worker's records are corrupt", NULL);
        }
        size_t end = whole + sizeof header + header.size + sizeof(uint32_t);
        if (end > size) break;
        bool begins = header.kind == RECORD_STAGE && bytes[whole + sizeof header] == STAGE_BUILD;
        if (begins || header.kind == RECORD_TIMED) {
            worker->milliseconds_left = job_milliseconds;
        } else if (header.kind == RECORD_DONE) {
            worker->milliseconds_left = SETUP_MS;
        }
        whole = end;
    }
    return whole;
}

// Passes the worker's records on. Only whole ones go, so END is readable wherever it stopped.
static void relay(Worker *worker, uint32_t job_milliseconds) {
    static uint8_t bytes[2 * sizeof(Record)];
    for (size_t held = 0, count; (count = receive(worker, bytes + held, sizeof bytes - held));) {
        size_t whole = scan(worker, bytes, held + count, job_milliseconds);
        if (!write_all(STDOUT, bytes, whole)) _exit(1);
        held = held + count - whole;
        memmove(bytes, bytes + whole, held);
        // Waking adbd for each record would cost more than a small job. An exit ends this wait.
        if (count < WORTH_GATHERING_BELOW) poll(&(struct pollfd){.fd = worker->pipe}, 1, GATHER_MS);
    }
}

static void send_end(const Worker *worker) {
    int signal = worker->wait_status & 0x7F;
    record_begin(RECORD_END);
    record_word(!worker->exited ? END_TIMED_OUT : signal ? END_SIGNALLED : END_EXITED);
    record_word(signal ? signal : (worker->wait_status >> 8) & 0xFF);
    record_send();
}

void fork_worker(uint32_t start_milliseconds, uint32_t job_milliseconds) {
    int pipe[2];
    if (pipe2(pipe, O_CLOEXEC) < 0) fatal("can't create a pipe", NULL);
    int supervisor = getpid(), pid = fork();
    if (pid < 0) fatal("can't start a process", NULL);
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, (unsigned long)SIGKILL, 0ul, 0ul, 0ul);
        if (getppid() != supervisor) _exit(1);  // It died too soon for that signal.
        close(pipe[0]);
        record_redirect(pipe[1]);
        log_capture();
        return;
    }
    close(pipe[1]);
    Worker worker = {.pid = pid, .pipe = pipe[0], .milliseconds_left = start_milliseconds};
    relay(&worker, job_milliseconds);
    // No wait follows: a worker that is stuck in a kernel driver may never die.
    if (!worker.exited) kill(pid, SIGKILL);
    log_send_tail();
    send_end(&worker);
    _exit(0);
}
