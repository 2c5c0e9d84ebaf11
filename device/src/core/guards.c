#include "guards.h"

#include "record.h"

// The pattern holds no 0, 1 or 255, and no value twice within a period, so neither zeros nor any
// constant can hide in it. Each pool starts it at another place, so neither can bytes that were
// copied from beyond an input's end. Every run has the same pattern, so a driver that reads it is
// wrong in the same way each time.
enum { PERIOD = 251, CHUNK = 16 * PERIOD };

// Changes are the first and the last offset in a pool whose byte differs, and how many differ.
typedef struct {
    uint32_t first;
    uint32_t last;
    uint32_t count;
} Changes;

// Returns the CHUNK bytes of the pattern that belong at the start of `region`, and then repeat.
static const uint8_t *pattern_at(const Job *job, Region region) {
    static uint8_t pattern[PERIOD + CHUNK];
    if (!pattern[0]) {
        for (uint32_t i = 0; i < sizeof pattern; i++) pattern[i] = 2 + i * 97 % PERIOD;
    }
    uint32_t phase = region.pool - job->pools;
    return pattern + (phase % PERIOD + region.offset % PERIOD) % PERIOD;
}

static uint32_t chunk_size(uint32_t left) { return left < CHUNK ? left : CHUNK; }

static Region whole(const Pool *pool) { return (Region){pool, 0, pool->size}; }

static void paint(const Job *job, Region region) {
    const uint8_t *pattern = pattern_at(job, region);
    for (uint32_t done = 0; done < region.size; done += chunk_size(region.size - done)) {
        memcpy(region_start(region) + done, pattern, chunk_size(region.size - done));
    }
}

void guards_lay(const Job *job, uint32_t run) {
    const Run *plan = &job->runs[run];
    for (uint32_t i = 0; i < job->pool_count; i++) {
        if (job->pools[i].is_guarded) paint(job, whole(&job->pools[i]));
    }
    for (uint32_t i = 0; i < job->input_count; i++) {
        if (!job->inputs[i].pool) continue;
        Bytes value = job->values[plan->values[i]];
        memcpy(region_start(job->inputs[i]), value.data, value.size);
    }
    for (uint32_t i = 0; i < job->output_count; i++) {
        memset(region_start(job->outputs[i]), plan->poisons[i], plan->sizes[i]);
    }
}

bool outputs_hold_poison(const Job *job, const Run *run) {
    for (uint32_t i = 0; i < job->output_count; i++) {
        const uint8_t *bytes = region_start(job->outputs[i]);
        for (uint32_t at = 0; at < run->sizes[i]; at++) {
            if (bytes[at] != (uint8_t)run->poisons[i]) return false;
        }
    }
    return true;
}

static void compare(Region region, const uint8_t *expected, Changes *changes) {
    const uint8_t *actual = region_start(region);
    if (!memcmp(actual, expected, region.size)) return;
    for (uint32_t i = 0; i < region.size; i++) {
        if (actual[i] == expected[i]) continue;
        changes->last = region.offset + i;
        if (!changes->count++) changes->first = changes->last;
    }
}

static void report(const Job *job, uint32_t run, const Pool *pool, Changes changes) {
    if (!changes.count) return;
    record_begin(RECORD_GUARD_VIOLATION);
    record_word(run);
    record_word(pool - job->pools);
    record_bytes(&changes, sizeof changes);
    record_send();
}

static void check_value(const Job *job, uint32_t run, Region region, Bytes value) {
    Changes changes = {0};
    compare(region, value.data, &changes);
    report(job, run, region.pool, changes);
}

static void check_pattern(const Job *job, uint32_t run, const Pool *pool) {
    const uint8_t *pattern = pattern_at(job, whole(pool));
    Changes changes = {0};
    for (uint32_t done = 0; done < pool->size; done += chunk_size(pool->size - done)) {
        compare((Region){pool, done, chunk_size(pool->size - done)}, pattern, &changes);
    }
    report(job, run, pool, changes);
}

void guards_check(const Job *job, uint32_t run) {
    const Run *plan = &job->runs[run];
    // Once the tensors are painted over, a guarded pool must hold nothing but the pattern.
    for (uint32_t i = 0; i < job->input_count; i++) {
        if (!job->inputs[i].pool) continue;
        check_value(job, run, job->inputs[i], job->values[plan->values[i]]);
        paint(job, job->inputs[i]);
    }
    for (uint32_t i = 0; i < job->output_count; i++) paint(job, output_region(job, plan, i));
    for (uint32_t i = 0; i < job->spare_count; i++) paint(job, job->spares[i]);
    for (uint32_t i = 0; i < job->pool_count; i++) {
        if (job->pools[i].is_guarded) check_pattern(job, run, &job->pools[i]);
    }
    for (uint32_t i = 0; i < job->constant_count; i++) {
        check_value(job, run, job->constants[i].region, job->constants[i].value);
    }
}
