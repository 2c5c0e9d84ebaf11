// The numbers that the shim shares with the host, which has them in
// conformance/targets/android/shim/. device/README.md describes the layouts.
#pragma once

// Raise this and the host's PROTOCOL_VERSION together whenever a layout changes.
enum { PROTOCOL_VERSION = 6 };

#define GREETING "NNAPI-CONFORMANCE-SHIM\n"

enum { MAX_PAYLOAD = 65536, MAX_LOG = 8192, MAX_RANK = 1024 };

typedef enum {
    RECORD_ALIVE,
    RECORD_RUNTIME,
    RECORD_DEVICE,
    RECORD_JOB,
    RECORD_STAGE,
    RECORD_OUTPUT,
    RECORD_DATA,
    RECORD_LOG,
    RECORD_DONE,
    RECORD_FATAL,
    RECORD_END,
    RECORD_SAME,
    RECORD_REPEAT,
    RECORD_GUARD_VIOLATION,
    RECORD_TIMES,
    RECORD_TIMED,
    RECORD_TIMED_ERROR,
    RECORD_NODES_LEFT,
} RecordKind;

typedef enum { STAGE_BUILD, STAGE_SUPPORT, STAGE_COMPILE, STAGE_EXECUTE } Stage;

typedef enum { STATUS_OK, STATUS_DECLINED, STATUS_FAILED, STATUS_UNAVAILABLE, STATUS_LOST } Status;

typedef enum { END_EXITED, END_SIGNALLED, END_TIMED_OUT } EndKind;
