// The test libneuralnetworks.so. It holds no kernel: each call goes to service.py, which reads and
// writes this process's memory as the call's pointers direct.
//
// API_LEVEL picks the functions that exist. TABLE_ONLY hides them behind a support library's table.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

typedef uint64_t Word;  // An NNAPI function has at most 6 parameters: integers and pointers.

struct Request {
    char function[64];
    Word arguments[6];
    char *strings;  // Room for those that a call returns.
};

struct Reply {
    int64_t result;
    int64_t abort;
    char text[240];  // To print.
};

static int connect_to_service(void) {
    struct sockaddr_un address = {AF_UNIX, "\0nnapi"};
    int service = socket(AF_UNIX, SOCK_SEQPACKET, 0);
    if (connect(service, (struct sockaddr *)&address, sizeof address.sun_family + 6)) abort();
    return service;
}

static int64_t forward(const char *function, Word a, Word b, Word c, Word d, Word e, Word f) {
    static int service;
    static char strings[4096];
    if (!service) service = connect_to_service();
    struct Request request = {.arguments = {a, b, c, d, e, f}, .strings = strings};
    strcpy(request.function, function);
    struct Reply reply;
    if (write(service, &request, sizeof request) < 0) abort();
    if (read(service, &reply, sizeof reply) != sizeof reply) abort();
    fputs(reply.text, stdout);
    if (reply.abort) abort();
    return reply.result;
}

// The name after "ANeuralNetworks", and the slot in NnApiSLDriverImplFL5.
#define API_27(F)                                                                              \
    F(Compilation_finish, 3) F(Compilation_free, 4) F(Event_free, 20) F(Event_wait, 22)        \
    F(Execution_create, 25) F(Execution_free, 27) F(Execution_setInput, 31)                    \
    F(Execution_setInputFromMemory, 32) F(Execution_setOutputFromMemory, 36)                   \
    F(Memory_createFromFd, 49) F(Memory_free, 50) F(Model_addOperand, 51)                      \
    F(Model_addOperation, 52) F(Model_create, 53) F(Model_finish, 54) F(Model_free, 55)        \
    F(Model_identifyInputsAndOutputs, 59) F(Model_setOperandValue, 63)                         \
    F(Model_setOperandValueFromMemory, 64) F(Compilation_setPreference, 10)                    \
    F(Execution_setOutput, 35)
#define API_28(F) F(Model_relaxComputationFloat32toFloat16, 60)
#define API_29(F)                                                                              \
    F(Compilation_createForDevices, 2) F(Device_getFeatureLevel, 14) F(Device_getName, 15)     \
    F(Device_getType, 16) F(Device_getVersion, 17) F(Execution_compute, 24)                    \
    F(Execution_getOutputOperandDimensions, 29) F(Execution_getOutputOperandRank, 30)          \
    F(Burst_create, 0) F(Burst_free, 1) F(Compilation_setCaching, 9)                           \
    F(Execution_burstCompute, 23) F(Execution_getDuration, 28)                                 \
    F(Execution_setMeasureTiming, 34)                                                          \
    F(Model_getSupportedOperationsForDevices, 58)                                              \
    F(Model_setOperandSymmPerChannelQuantParams, 62) F(_getDevice, 67) F(_getDeviceCount, 68)
#define API_30(F)                                                                              \
    F(Device_wait, 18) F(Execution_startComputeWithDependencies, 39)                           \
    F(Model_setOperandValueFromModel, 65)
#define API_31(F) F(Execution_setReusable, 37) F(_getRuntimeFeatureLevel, 70)

#ifdef TABLE_ONLY
#define LINKAGE static
#else
#define LINKAGE
#endif

#define DEFINE(name, ...)                                                                   \
    LINKAGE int64_t ANeuralNetworks##name(Word a, Word b, Word c, Word d, Word e, Word f) { \
        return forward(#name, a, b, c, d, e, f);                                            \
    }

API_27(DEFINE)
DEFINE(Compilation_create)  // These two have no slot.
DEFINE(Execution_startCompute)
#if API_LEVEL >= 28
API_28(DEFINE)
#endif
#if API_LEVEL >= 29
API_29(DEFINE)
#endif
#if API_LEVEL >= 30
API_30(DEFINE)
#endif
#if API_LEVEL >= 31
API_31(DEFINE)
#endif

#ifdef TABLE_ONLY
#define SLOT(name, slot) [slot] = ANeuralNetworks##name,

void *ANeuralNetworks_getSLDriverImpl(void) {
    static struct {
        int64_t feature_level;
        void *functions[71];
    } table = {31, {API_27(SLOT) API_28(SLOT) API_29(SLOT) API_30(SLOT) API_31(SLOT)}};
    return &table;
}
#endif
