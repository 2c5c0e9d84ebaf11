#include "outputs.h"

#include "record.h"

// After too small a buffer the queries return that code too, and still answer.
static Result answered(Result query) {
    return failed_with(query, NN_OUTPUT_INSUFFICIENT_SIZE) ? OK : query;
}

// Before API 29 there is no asking, and an empty record means the shape that the model declares.
Result send_shape(NnExecution *execution, uint32_t index) {
    static uint32_t dimensions[MAX_RANK];
    record_begin(RECORD_OUTPUT);
    if (nnapi.Execution_getOutputOperandRank) {
        uint32_t rank = 0;
        TRY(answered(CALL(Execution_getOutputOperandRank, execution, index, &rank)));
        if (rank > MAX_RANK) return LOST("an output has more dimensions than the shim can hold");
        if (rank) {
            TRY(answered(CALL(Execution_getOutputOperandDimensions, execution, index, dimensions)));
        }
        record_word(rank);
        record_bytes(dimensions, rank * sizeof *dimensions);
    }
    record_send();
    return OK;
}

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
