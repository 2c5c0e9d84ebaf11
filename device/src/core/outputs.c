#include "outputs.h"

#include "record.h"

void send_data(Region region, Bytes first) {
    const uint8_t *data = region_start(region);
    if (first.data && first.size == region.size && !memcmp(first.data, data, region.size)) {
        record_begin(RECORD_SAME);
        record_send();
        return;
    }
    for (uint32_t left = region.size; left;) {
        uint32_t size = left < MAX_PAYLOAD ? left : MAX_PAYLOAD;
        record_begin(RECORD_DATA);
        record_bytes(data, size);
        record_send();
        data += size;
        left -= size;
    }
}
