#include "compile.h"

#include "cache.h"
#include "clock.h"

static Result compile_once(const Job *job, Compilation *compilation) {
    NnModel *model = job->graphs[job->graph_count - 1].model;
    NnDevice *device = compilation->device;
    NnCompilation **handle = &compilation->handle;
    // Only createForDevices keeps Android from falling back on its CPU.
    TRY(device ? CALL(Compilation_createForDevices, model, &device, 1, handle)
               : CALL(Compilation_create, model, handle));
    if (job->preference != NO_PREFERENCE) {
        TRY(CALL(Compilation_setPreference, *handle, job->preference));
    }
    if (job->mode == MODE_CACHED) TRY(cache_attach(*handle));
    uint64_t start = now();
    Result result = CALL(Compilation_finish, *handle);
    compilation->nanoseconds = now() - start;
    return result;
}

static Result fill_cache(const Job *job, Compilation *compilation) {
    TRY(cache_open());
    TRY(compile_once(job, compilation));
    nnapi.Compilation_free(compilation->handle);
    compilation->handle = NULL;
    return cache_was_written() ? OK : UNAVAILABLE("the driver wrote no cache for this model");
}

Result compile(const Job *job, Compilation *compilation) {
    if (job->mode == MODE_CACHED) TRY(fill_cache(job, compilation));
    return compile_once(job, compilation);
}

void compilation_free(const Job *job, Compilation *compilation) {
    if (compilation->handle) nnapi.Compilation_free(compilation->handle);
    if (job->mode == MODE_CACHED) cache_remove();
}
