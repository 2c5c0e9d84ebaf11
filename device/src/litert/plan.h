// Finds out which nodes a classic delegate took, since no function of the API says. Only a
// delegate's Prepare is given the execution plan, so the shim puts its own around that function.
#pragma once

#include "classic_types.h"
#include "core/result.h"

// Watches this delegate, in place of any earlier one, until plan_unwatch. If it `tells`, the host
// gets the nodes of the main subgraph that the delegate leaves.
void plan_watch(TfDelegate *delegate, bool tells);
void plan_unwatch(void);

// Returns whether the delegate began to replace nodes, even if it then failed.
bool plan_was_claimed(void);

// Returns DECLINED if the delegate left a node of any subgraph.
Result plan_check(void);

// Looks at the main subgraph's plan again, as LiteRT may add XNNPACK when it allocates tensors.
// The interpreter must be alive.
void plan_look_again(void);

// Is the Prepare of a delegate that replaces nothing. It marks each node as its own, and LiteRT
// adds no XNNPACK to a graph that is so marked.
int plan_keep_on_cpu(TfContext *context, TfDelegate *delegate);
