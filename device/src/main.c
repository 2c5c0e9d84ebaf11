// The shim replays models into NNAPI and reports what happened. It knows no operation.
//
//     shim LOG LIBRARY list
//     shim LOG LIBRARY run BATCH FIRST_JOB MILLISECONDS_PER_JOB [HOLD_MILLISECONDS]
//     shim LOG LIBRARY wait ACCELERATOR MILLISECONDS
#include "devices.h"
#include "io.h"
#include "log.h"
#include "record.h"
#include "supervisor.h"
#include "worker.h"

// The same in every version, so that any host can tell that it has the wrong shim.
static void greet(void) {
    uint32_t version = PROTOCOL_VERSION;
    write_all(STDOUT, GREETING, sizeof GREETING - 1);
    write_all(STDOUT, &version, sizeof version);
}

int main(int argc, char **argv) {
    greet();
    bool listing = argc == 4 && !strcmp(argv[3], "list");
    bool running = (argc == 7 || argc == 8) && !strcmp(argv[3], "run");
    bool waiting = argc == 6 && !strcmp(argv[3], "wait");
    if (!listing && !running && !waiting) fatal("the shim's arguments are wrong", NULL);

    log_open(argv[1]);
    uint32_t milliseconds = listing ? 0 : strtoul(argv[waiting ? 5 : 6], NULL, 10);
    uint32_t hold_milliseconds = argc == 8 ? strtoul(argv[7], NULL, 10) : UINT32_MAX;
    fork_worker(waiting ? milliseconds : SETUP_MS, milliseconds);
    nnapi_load(argv[2]);
    if (listing) devices_send();
    if (running) run_batch(argv[4], strtoul(argv[5], NULL, 10), hold_milliseconds);
    if (waiting) send_result(device_wait(argv[4]));
    _exit(0);  // A driver's exit handlers can hang or crash, and have nothing to tell us.
}
