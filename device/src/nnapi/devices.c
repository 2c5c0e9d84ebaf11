#include "devices.h"

#include "core/record.h"

static void require(Result result) {
    if (result.status != STATUS_OK) fatal("NNAPI can't list its devices, in ", result.text);
}

static uint32_t device_count(void) {
    uint32_t count = 0;
    require(CALL(_getDeviceCount, &count));
    return count;
}

static NnDevice *device_at(uint32_t index, const char **name) {
    NnDevice *device = NULL;
    require(CALL(_getDevice, index, &device));
    require(CALL(Device_getName, device, name));
    return device;
}

static void send_device(uint32_t index) {
    const char *name = "", *version = "";
    int32_t type = 0;
    int64_t level = 0;
    NnDevice *device = device_at(index, &name);
    // A device that won't describe itself can still be tested.
    (void)CALL(Device_getType, device, &type);
    (void)CALL(Device_getFeatureLevel, device, &level);
    (void)CALL(Device_getVersion, device, &version);
    record_begin(RECORD_DEVICE);
    record_word(type);
    record_word(level);
    record_bytes(name, strlen(name) + 1);
    record_text(version);
    record_send();
}

void devices_send(void) {
    bool can_pin = nnapi.Compilation_createForDevices;
    record_begin(RECORD_RUNTIME);
    record_word(nnapi._getRuntimeFeatureLevel ? nnapi._getRuntimeFeatureLevel() : 0);
    record_word(can_pin);
    record_send();
    uint32_t count = can_pin ? device_count() : 0;
    for (uint32_t index = 0; index < count; index++) send_device(index);
}

NnDevice *device_named(Bytes wanted) {
    uint32_t count = device_count();
    for (uint32_t index = 0; index < count; index++) {
        const char *name = "";
        NnDevice *device = device_at(index, &name);
        if (strlen(name) == wanted.size && !memcmp(name, wanted.data, wanted.size)) return device;
    }
    return NULL;
}

bool device_is_older(NnDevice *device, int64_t level) {
    int64_t own = level;
    if (device) (void)CALL(Device_getFeatureLevel, device, &own);
    return own < level;
}
