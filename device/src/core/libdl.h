// Declares the dynamic loader's functions. The build makes a stub libdl.so of these names.
#pragma once

// Resolves every symbol at load time. On 32-bit bionic, which always does, it means RTLD_GLOBAL.
enum { RTLD_NOW = 2 };

// Lets the libraries that are loaded later use this one's symbols.
enum { RTLD_GLOBAL = sizeof(void *) == 8 ? 0x100 : 2 };

void *dlopen(const char *path, int flags);
void *dlsym(void *library, const char *name);
char *dlerror(void);
