#include "modes.h"

#include "devices.h"

static Result need_runtime(bool has_function, int64_t level, const char *why) {
    bool is_older = nnapi._getRuntimeFeatureLevel && nnapi._getRuntimeFeatureLevel() < level;
    return has_function && !is_older ? OK : UNAVAILABLE(why);
}

static Result need_driver(NnDevice *device, int64_t level, const char *why) {
    return device_is_older(device, level) ? UNAVAILABLE(why) : OK;
}

Result mode_check(const Model *model, NnDevice *device) {
    switch (model->mode) {
        case MODE_BURST:
            TRY(need_runtime(nnapi.Burst_create, NN_LEVEL_3, "bursts need Android 10"));
            return need_driver(device, NN_LEVEL_3,
                               "Android only imitates bursts for a driver below feature level 3");
        case MODE_FENCED:
            TRY(need_runtime(nnapi.Execution_startComputeWithDependencies, NN_LEVEL_4,
                             "fenced executions need Android 11"));
            TRY(need_driver(device, NN_LEVEL_4,
                            "Android only imitates fences for a driver below feature level 4"));
            if (!model->has_open_outputs) return OK;
            return UNAVAILABLE("a fenced execution can't have an output of unknown shape");
        case MODE_REUSABLE:
            return need_runtime(nnapi.Execution_setReusable, NN_LEVEL_5,
                                "reusable executions need Android 12");
        case MODE_CACHED:
            TRY(need_runtime(nnapi.Compilation_setCaching, NN_LEVEL_3, "caching needs Android 10"));
            return need_driver(device, NN_LEVEL_3, "a driver below feature level 3 has no cache");
        case MODE_DYNAMIC:
            TRY(need_runtime(nnapi.Execution_getOutputOperandRank, NN_LEVEL_3,
                             "an output of unknown shape needs Android 10"));
            return need_driver(device, NN_LEVEL_3,
                               "a driver below feature level 3 can't tell an output's shape");
        default:
            return OK;
    }
}
