// Replays a graph into NNAPI exactly as given, valid or not.
#pragma once

#include "model.h"

// Builds the graph's NNAPI model. Its pools must be open, and the graphs that it names built.
// Call graph_free whatever the result.
Result graph_build(Graph *graph);
void graph_free(Graph *graph);
