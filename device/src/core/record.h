// Writes records, which are the shim's only output. None is buffered, so a crash loses none.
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

// Sends all later records to `fd`, in place of standard output.
void record_redirect(int fd);

// These build and send one record at a time. What doesn't fit in its payload is cut off.
void record_begin(RecordKind kind);
void record_bytes(const void *bytes, size_t size);
void record_word(uint32_t word);
void record_text(const char *text);
void record_send(void);

// Sends a record whose payload is one word.
void send_word(RecordKind kind, uint32_t word);

// Says why the shim can't go on, and exits. `detail` may be NULL.
_Noreturn void fatal(const char *message, const char *detail);
