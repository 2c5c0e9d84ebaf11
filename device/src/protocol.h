// The numbers that the host shares, in conformance/targets/android/. ../README.md has the layouts.
#pragma once

// Raise this and the host's PROTOCOL_VERSION together whenever a layout changes.
enum { PROTOCOL_VERSION = 2 };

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
    RECORD_TRESPASS,
    RECORD_TIMES,
} RecordKind;

typedef enum {
    MODE_SYNC,
    MODE_ASYNC,
    MODE_BURST,
    MODE_FENCED,
    MODE_REUSABLE,
    MODE_CACHED,
    MODE_OFFSETS,
    MODE_POINTERS,
    MODE_DYNAMIC,
    MODE_COUNT,
} Mode;

enum { NO_PREFERENCE = -1 };

typedef enum { STAGE_BUILD, STAGE_SUPPORT, STAGE_COMPILE, STAGE_EXECUTE } Stage;

typedef enum { STATUS_OK, STATUS_DECLINED, STATUS_FAILED, STATUS_UNAVAILABLE, STATUS_LOST } Status;

typedef enum { END_EXITED, END_SIGNALLED, END_TIMED_OUT } Ending;

typedef enum { SOURCE_VARIABLE, SOURCE_OMITTED, SOURCE_COPY, SOURCE_POOL, SOURCE_GRAPH } Source;

typedef enum { INPUT_OMITTED, INPUT_AS_DECLARED, INPUT_WITH_TYPE } InputKind;
