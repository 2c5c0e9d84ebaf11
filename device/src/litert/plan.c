#include "plan.h"

#include "core/record.h"
#include "stages.h"

// This builtin computes nothing: it gives the variables their first values. No delegate takes it.
enum { CALL_ONCE = 129 };

static struct {
    TfDelegate *delegate;
    int (*prepare)(TfContext *, TfDelegate *);
    int (*prepare_opaque)(TfContext *, TfDelegate *, void *);
    TfContext *main_context;
    TfContext functions;  // Once Prepare has returned, the context's own refuse to work.
    bool tells, was_claimed;
    Result verdict;
} watch;

static const TfIntArray *plan_of(TfContext *context) {
    static const TfIntArray empty;
    TfIntArray *plan = NULL;
    return watch.functions.get_plan(context, &plan) ? &empty : plan;
}

// A plugin may pass the work on to another delegate, whose nodes then count as its own.
static void look(TfContext *context) {
    const TfIntArray *plan = plan_of(context);
    for (uint32_t i = 0; i < plan->size; i++) {
        TfNode *node = NULL;
        TfRegistration *registration = NULL;
        if (watch.functions.get_node(context, plan->items[i], &node, &registration)) {
            watch.verdict = LOST("LiteRT doesn't say which nodes the delegate took");
        } else if (watch.prepare == plan_keep_on_cpu ? node->delegate == watch.delegate
                                                     : node->delegate != NULL) {
            watch.was_claimed = true;
        } else if (watch.verdict.status == STATUS_OK && registration->builtin_code != CALL_ONCE) {
            watch.verdict = DECLINED(registration->builtin_code, NULL);
        }
    }
}

static void send_nodes_left(TfContext *context) {
    const TfIntArray *plan = plan_of(context);
    if (plan->size > MAX_PAYLOAD / sizeof *plan->items) return;
    record_begin(RECORD_NODES_LEFT);
    for (uint32_t i = 0; i < plan->size; i++) {
        TfNode *node = NULL;
        TfRegistration *registration = NULL;
        if (watch.functions.get_node(context, plan->items[i], &node, &registration)) return;
        if (!node->delegate) record_word(plan->items[i]);
    }
    record_send();
}

static int prepare_opaque(TfContext *context, TfDelegate *delegate, void *data) {
    if (!watch.main_context) watch.main_context = context;
    watch.functions = *context;
    uint32_t nodes = plan_of(context)->size;
    int status = watch.prepare ? watch.prepare(context, delegate)
                               : watch.prepare_opaque(context, delegate, data);
    Result earlier = watch.verdict;
    look(context);
    if (watch.tells && !status && context == watch.main_context) send_nodes_left(context);
    if (status) {
        watch.verdict = earlier;  // What is left in the plan is no choice of the delegate's.
        // LiteRT empties the plan before it sets up a kernel, so a failure there leaves it short.
        watch.was_claimed |= plan_of(context)->size != nodes;
    }
    return status;
}

static int prepare(TfContext *context, TfDelegate *delegate) {
    return prepare_opaque(context, delegate, NULL);
}

void plan_watch(TfDelegate *delegate, bool tells) {
    memset(&watch, 0, sizeof watch);
    watch.delegate = delegate;
    watch.tells = tells;
    if (delegate->prepare) {
        watch.prepare = delegate->prepare;
        delegate->prepare = prepare;
    } else if (delegate->builder && delegate->builder->prepare) {
        watch.prepare_opaque = delegate->builder->prepare;
        delegate->builder->prepare = prepare_opaque;
    }
}

void plan_unwatch(void) {
    if (watch.prepare) watch.delegate->prepare = watch.prepare;
    if (watch.prepare_opaque) watch.delegate->builder->prepare = watch.prepare_opaque;
}

bool plan_was_claimed(void) { return watch.was_claimed; }

Result plan_check(void) { return watch.verdict; }

void plan_look_again(void) {
    if (watch.main_context) look(watch.main_context);
}

int plan_keep_on_cpu(TfContext *context, TfDelegate *delegate) {
    const TfIntArray *plan = plan_of(context);
    for (uint32_t i = 0; i < plan->size; i++) {
        TfNode *node = NULL;
        TfRegistration *registration = NULL;
        if (!context->get_node(context, plan->items[i], &node, &registration)) {
            node->delegate = delegate;
        }
    }
    return 0;
}
