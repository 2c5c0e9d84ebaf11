#include "compile.h"

#include "cache.h"

static Result compile_once(const Model *model, Compilation *compilation) {
    NnModel *built = main_graph(model)->model;
    NnDevice *device = compilation->device;
    NnCompilation **handle = &compilation->handle;
    // Only createForDevices keeps Android from falling back on its CPU.
    TRY(device ? CALL(Compilation_createForDevices, built, &device, 1, handle)
               : CALL(Compilation_create, built, handle));
    if (model->preference != NO_PREFERENCE) {
        TRY(CALL(Compilation_setPreference, *handle, model->preference));
    }
    if (model->mode == MODE_CACHED) TRY(cache_attach(*handle));
    Stopwatch watch = stopwatch_start();
    Result result = CALL(Compilation_finish, *handle);
    compilation->duration = stopwatch_read(watch);
    return result;
}

// Compiles once and throws the result away, so that the next compilation loads the cache.
static Result fill_cache(const Model *model, Compilation *compilation) {
    TRY(cache_open());
    TRY(compile_once(model, compilation));
    nnapi.Compilation_free(compilation->handle);
    compilation->handle = NULL;
    return cache_was_written() ? OK : UNAVAILABLE("the driver wrote no cache for this model");
}

Result compile(const Model *model, Compilation *compilation) {
    if (model->mode == MODE_CACHED) TRY(fill_cache(model, compilation));
    return compile_once(model, compilation);
}

void compilation_free(const Model *model, Compilation *compilation) {
    if (compilation->handle) nnapi.Compilation_free(compilation->handle);
    if (model->mode == MODE_CACHED) cache_remove();
}
