// The shim replays models into a runtime and reports what happened. It knows no operation.
//
//     shim BACKEND LOG LIBRARY list
//     shim BACKEND LOG LIBRARY run BATCH FIRST_JOB MILLISECONDS_PER_JOB [HOLD_MILLISECONDS]
//     shim BACKEND LOG LIBRARY wait ACCELERATOR MILLISECONDS
#include "io.h"
#include "litert/backend.h"
#include "log.h"
#include "nnapi/backend.h"
#include "record.h"
#include "supervisor.h"
#include "worker.h"

static const Backend *const BACKENDS[] = {
    &NNAPI_BACKEND,
    &LITERT_CLASSIC_BACKEND,
    &LITERT_COMPILED_BACKEND,
};

// The greeting is the same in every version, so that any host can tell that it has the wrong shim.
static void greet(void) {
    uint32_t version = PROTOCOL_VERSION;
    write_all(STDOUT, GREETING, sizeof GREETING - 1);
    write_all(STDOUT, &version, sizeof version);
}

static const Backend *backend_named(const char *name) {
    for (size_t i = 0; i < sizeof BACKENDS / sizeof *BACKENDS; i++) {
        if (!strcmp(BACKENDS[i]->name, name)) return BACKENDS[i];
    }
    fatal("the shim has no backend called ", name);
}

static Result wait_for_driver(const Backend *backend, const char *device) {
    if (!backend->wait) return UNAVAILABLE("this runtime has no driver to wait for");
    TRY(backend->open_device((Bytes){strlen(device), (const uint8_t *)device}));
    return backend->wait();
}

int main(int argc, char **argv) {
    greet();
    bool listing = argc == 5 && !strcmp(argv[4], "list");
    bool running = (argc == 8 || argc == 9) && !strcmp(argv[4], "run");
    bool waiting = argc == 7 && !strcmp(argv[4], "wait");
    if (!listing && !running && !waiting) fatal("the shim's arguments are wrong", NULL);

    const Backend *backend = backend_named(argv[1]);
    log_open(argv[2]);
    uint32_t milliseconds = listing ? 0 : strtoul(argv[waiting ? 6 : 7], NULL, 10);
    uint32_t hold_milliseconds = argc == 9 ? strtoul(argv[8], NULL, 10) : UINT32_MAX;
    fork_worker(waiting ? milliseconds : SETUP_MS, milliseconds);
    backend->load(argv[3]);
    if (listing) backend->list();
    if (running) run_batch(backend, argv[5], strtoul(argv[6], NULL, 10), hold_milliseconds);
    if (waiting) send_result(wait_for_driver(backend, argv[5]));
    _exit(0);  // A driver's exit handlers can hang or crash, and have nothing to tell us.
}
