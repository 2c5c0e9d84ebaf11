#include "api.h"

#include "core/libdl.h"
#include "core/record.h"

struct Nnapi nnapi;

typedef struct {
    int64_t feature_level;
    void *functions[];
} SupportLibraryTable;

static void *find(void *library, const SupportLibraryTable *table, const char *name, int slot) {
    if (table && slot != NO_SLOT) return table->functions[slot];
    // dlsym also searches a library's dependencies, so a plain name could lead to Android's own
    // runtime. Looking up a function that the table has too shows whether it does.
    bool is_own = !table || dlsym(library, "ANeuralNetworksModel_create") == nnapi.Model_create;
    return is_own ? dlsym(library, name) : NULL;
}

void nnapi_load(const char *path) {
    void *library = dlopen(path, RTLD_NOW);
    if (!library) fatal("can't load NNAPI: ", dlerror());

    SupportLibraryTable *(*get_table)(void) = dlsym(library, "ANeuralNetworks_getSLDriverImpl");
    const SupportLibraryTable *table = get_table ? get_table() : NULL;
#define FIND(name, slot, ...) nnapi.name = find(library, table, "ANeuralNetworks" #name, slot);
    NNAPI_FUNCTIONS(FIND)

    // These are called without CALL, which checks for the others.
    if (!nnapi.Model_free || !nnapi.Memory_free || !nnapi.Compilation_free ||
        !nnapi.Execution_free || !nnapi.Event_free || (nnapi.Burst_create && !nnapi.Burst_free)) {
        fatal("NNAPI's functions are not in ", path);
    }
}

Result nnapi_result(int code, const char *function) {
    if (!code) return OK;
    return (Result){STATUS_FAILED, code, function, .is_driver_dead = code == NN_DEAD_OBJECT};
}
