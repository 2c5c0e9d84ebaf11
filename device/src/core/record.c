#include "record.h"

#include "io.h"

static int destination = STDOUT;
static Record pending;

// Returns the CRC-32 that zlib computes.
static uint32_t checksum(const void *bytes, size_t size) {
    static uint32_t table[256];
    if (!table[1]) {
        for (uint32_t byte = 0; byte < 256; byte++) {
            uint32_t entry = byte;
            for (int bit = 0; bit < 8; bit++) entry = (entry >> 1) ^ (entry & 1 ? 0xEDB88320 : 0);
            table[byte] = entry;
        }
    }
    uint32_t crc = ~0u;
    for (size_t i = 0; i < size; i++) {
        crc = table[(crc ^ ((const uint8_t *)bytes)[i]) & 0xFF] ^ (crc >> 8);
    }
    return ~crc;
}

void record_redirect(int fd) { destination = fd; }

void record_begin(RecordKind kind) { pending.header = (RecordHeader){.kind = kind}; }

void record_bytes(const void *bytes, size_t size) {
    size_t room = MAX_PAYLOAD - pending.header.size;
    if (size > room) size = room;
    memcpy(pending.payload + pending.header.size, bytes, size);
    pending.header.size += size;
}

void record_word(uint32_t word) { record_bytes(&word, sizeof word); }

void record_text(const char *text) {
    if (text) record_bytes(text, strlen(text));
}

void record_send(void) {
    uint32_t crc = checksum(&pending, sizeof pending.header + pending.header.size);
    memcpy(pending.payload + pending.header.size, &crc, sizeof crc);
    size_t size = sizeof pending.header + pending.header.size + sizeof crc;
    if (!write_all(destination, &pending, size)) _exit(1);  // Nobody is listening any more.
}

void send_word(RecordKind kind, uint32_t word) {
    record_begin(kind);
    record_word(word);
    record_send();
}

void fatal(const char *message, const char *detail) {
    record_begin(RECORD_FATAL);
    record_text(message);
    record_text(detail);
    record_send();
    _exit(1);
}
