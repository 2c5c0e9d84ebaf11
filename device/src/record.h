// Records, the shim's only output. Each is written at once, so a crash loses none.
#pragma once

#include "libc.h"
#include "protocol.h"

typedef struct {
    uint32_t kind;
    uint32_t size;
} RecordHeader;

typedef struct {
    RecordHeader header;
    uint8_t payload[MAX_PAYLOAD + sizeof(uint32_t)];  // The checksum follows the payload.
} Record;

// Records go to standard output until this is called.
void record_redirect(int fd);

// Build one record at a time. What doesn't fit is cut off.
void record_begin(RecordKind kind);
void record_bytes(const void *bytes, size_t size);
void record_word(uint32_t word);
void record_text(const char *text);
void record_send(void);

void send_word(RecordKind kind, uint32_t word);

// Says why the shim can't go on, and exits. `detail` may be NULL.
_Noreturn void fatal(const char *message, const char *detail);
