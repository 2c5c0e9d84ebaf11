// A library that looks like LiteRT's, but that crashes as it loads (-DCRASHES), or that needs
// another library (when it is linked to one). With -DEMPTY it has neither API.
#include <stdlib.h>

#ifndef EMPTY
void TfLiteInterpreterCreate(void) {}
#endif

#ifdef CRASHES
__attribute__((constructor)) static void crash(void) { abort(); }
#endif
