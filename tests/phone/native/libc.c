// The two things that the shim takes from bionic and glibc lacks.
#include <errno.h>
#include <stdlib.h>

void __libc_init(long *stack, void *on_exit, int main(int, char **), void *structors) {
    exit(main(stack[0], (char **)(stack + 1)));
}

int *__errno(void) { return &errno; }
