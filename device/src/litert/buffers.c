#include "buffers.h"

#include "core/log.h"

enum { HOST_MEMORY = 1 };
enum { LOCK_TO_READ, LOCK_TO_WRITE };

static Result create_managed(Buffer *buffer, void *environment, void *requirements) {
    void *memory = NULL;
    TRY(CALL(CreateManagedTensorBufferFromRequirements, environment, &buffer->type, requirements,
             &buffer->handle));
    if (buffer_gpu_api(buffer)) return OK;
    // An NPU's memory may prove to be missing only when it is used.
    TRY(CALL(LockTensorBuffer, buffer->handle, &memory, LOCK_TO_WRITE));
    return CALL(UnlockTensorBuffer, buffer->handle);
}

Result buffer_create(Buffer *buffer, void *environment, void *requirements, Region region) {
    size_t size = 0;
    TRY(CALL(GetTensorBufferRequirementsSupportedTensorBufferType, requirements, 0, &buffer->kind));
    TRY(CALL(GetTensorBufferRequirementsBufferSize, requirements, &size));
    if (buffer->kind != HOST_MEMORY || size > region.size) {
        Result managed = create_managed(buffer, environment, requirements);
        if (managed.status == STATUS_OK || buffer_gpu_api(buffer)) return managed;
        if (buffer->handle) lrt.DestroyTensorBuffer(buffer->handle);
        buffer->handle = NULL;
        log_clear();  // This error is not the reason for any later one.
    }
    // An NPU takes the host's memory too, which is all there is if its simulator answers.
    buffer->is_in_pool = true;
    return CALL(CreateTensorBufferFromHostMemory, &buffer->type, region_start(region), region.size,
                NULL, &buffer->handle);
}

static Result copy(const Buffer *buffer, Region region, int lock) {
    if (buffer->is_in_pool) return OK;
    size_t size = 0;
    void *memory = NULL;
    TRY(CALL(GetTensorBufferPackedSize, buffer->handle, &size));
    TRY(CALL(LockTensorBuffer, buffer->handle, &memory, lock));
    if (size > region.size) size = region.size;
    if (lock == LOCK_TO_WRITE) memcpy(memory, region_start(region), size);
    if (lock == LOCK_TO_READ) memcpy(region_start(region), memory, size);
    return CALL(UnlockTensorBuffer, buffer->handle);
}

Result buffer_write(const Buffer *buffer, Region region) {
    return copy(buffer, region, LOCK_TO_WRITE);
}

Result buffer_read(const Buffer *buffer, Region region) { return copy(buffer, region, LOCK_TO_READ); }

const char *buffer_gpu_api(const Buffer *buffer) {
    static const char *const BY_TENS[] = {NULL, "OpenCL", "WebGPU", "Metal", "Vulkan"};
    uint32_t kind = buffer->kind;
    if (kind == 6 || kind == 7) return "OpenGL";
    return kind < 50 ? BY_TENS[kind / 10] : NULL;
}
