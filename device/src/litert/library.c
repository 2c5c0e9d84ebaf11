#include "library.h"

#include "core/record.h"

static void *library;

void library_load(const char *path, int flags) {
    // On Linux, Mesa's software GPU looks for math functions among the global symbols.
    dlopen("libm.so.6", RTLD_NOW | RTLD_GLOBAL);
    library = dlopen(path, flags);
    if (!library) fatal("can't load LiteRT: ", dlerror());
}

void *library_function(const char *name, bool is_required) {
    void *function = dlsym(library, name);
    if (!function && is_required) fatal("LiteRT's library lacks the function ", name);
    return function;
}

void library_describe(void) {
    const char *(*version)(void) = library_function("TfLiteVersion", OPTIONAL);
    const char *text = version ? version() : NULL;
    record_begin(RECORD_RUNTIME);
    record_text(text);
    record_send();
}
