// Defines the entry point, which hands the initial stack to the C library, as crt1.o would.
#include "libc.h"

int main(int argc, char **argv);

__attribute__((used, visibility("hidden"))) void start_main(long *stack) {
#ifdef __ANDROID__
    static void *no_constructors[6];
    __libc_init(stack, NULL, main, no_constructors);
#else
    __libc_start_main(main, stack[0], (char **)(stack + 1), NULL, NULL, NULL, stack);
#endif
}

__asm__(".text\n.globl _start\n.type _start, %function\n_start:\n"
#if defined(__aarch64__)
        "mov x29, #0\n mov x30, #0\n mov x0, sp\n b start_main\n"
#elif defined(__arm__)
        "mov fp, #0\n mov lr, #0\n mov r0, sp\n b start_main\n"
#elif defined(__x86_64__)
        "xor %ebp, %ebp\n mov %rsp, %rdi\n and $-16, %rsp\n call start_main\n"
#elif defined(__i386__)
        "xor %ebp, %ebp\n mov %esp, %eax\n and $-16, %esp\n sub $12, %esp\n push %eax\n"
        "call start_main\n"
#endif
);
