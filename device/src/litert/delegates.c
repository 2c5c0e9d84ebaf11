#include "delegates.h"

#include "core/io.h"
#include "library.h"
#include "plan.h"

typedef struct {
    int32_t settings[GPU_SETTING_COUNT - 1];  // Precision, usage and three priorities.
    int64_t flags;
    int32_t most_partitions;
    void *unused[8];  // Each release has had more of these, and all may be zero.
} GpuOptions;

static void (*destroy)(TfDelegate *delegate);

static void log_error(const char *message) {
    write_all(STDERR, "ERROR: ", 7);
    if (message) write_all(STDERR, message, strlen(message));
    write_all(STDERR, "\n", 1);
}

static TfDelegate *create_for_cpu(void) {
    static TfDelegate delegate;
    delegate = (TfDelegate){.prepare = plan_keep_on_cpu, .flags = TF_ALLOW_DYNAMIC_TENSORS};
    destroy = NULL;
    return &delegate;
}

static TfDelegate *create_xnnpack(void) {
    TfDelegate *(*create)(void *) = library_function("TfLiteXNNPackDelegateCreate", REQUIRED);
    destroy = library_function("TfLiteXNNPackDelegateDelete", REQUIRED);
    return create(NULL);  // Its options' layout changes with each release.
}

static TfDelegate *create_gpu(const Request *request, void *library) {
    TfDelegate *(*create)(const GpuOptions *) = dlsym(library, "TfLiteGpuDelegateV2Create");
    destroy = dlsym(library, "TfLiteGpuDelegateV2Delete");
    const uint32_t *settings = request->gpu_settings.items;
    GpuOptions options = {.flags = settings[GPU_SETTING_COUNT - 1], .most_partitions = 1};
    memcpy(options.settings, settings, sizeof options.settings);
    return create ? create(&options) : NULL;
}

static TfDelegate *create_plugin(const Request *request, void *library) {
    TfDelegate *(*create)(const char **, const char **, size_t, void (*)(const char *)) =
        dlsym(library, "tflite_plugin_create_delegate");
    destroy = dlsym(library, "tflite_plugin_destroy_delegate");
    return create ? create(request->keys, request->values, request->option_count, log_error) : NULL;
}

Result delegate_create(const Request *request, TfDelegate **delegate) {
    Accelerator accelerator = request->accelerator;
    if (accelerator == ON_CPU) *delegate = create_for_cpu();
    if (accelerator == ON_XNNPACK) *delegate = create_xnnpack();
    if (accelerator == ON_GPU || accelerator == ON_PLUGIN) {
        void *library = dlopen(request->path, RTLD_NOW);
        if (!library) return LOST(dlerror());
        *delegate = (accelerator == ON_GPU ? create_gpu : create_plugin)(request, library);
    }
    return *delegate ? OK : LOST("it created no delegate");
}

void delegate_destroy(TfDelegate *delegate) {
    if (destroy) destroy(delegate);
}
