"""Keeps adbd, which is an open shell on every interface and on vsock, out of everyone's reach."""

import ctypes
import errno
import fcntl
import os
import socket
import struct

libc = ctypes.CDLL(None, use_errno=True)

_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1
_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _SECCOMP_MODE_FILTER = 22, 38, 2
_LOAD, _IF_EQUAL, _RETURN = 0x20, 0x15, 0x06
_ALLOW, _FAIL_WITH = 0x7FFF0000, 0x00050000
_X86_64, _SYS_SOCKET = 0xC000003E, 41


def check(result):
    if result:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def isolate():
    """Call this first in the new namespaces. It raises unless they hold."""
    if os.getpid() != 1 or [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise RuntimeError("adbd may run only in private namespaces with nothing but loopback")
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
    _deny_vsock()


def _deny_vsock():
    """Denies vsock, which a network namespace doesn't confine."""
    program = [  # The operation, how many to skip if true and if false, and the operand.
        (_LOAD, 0, 0, 4),  # The architecture.
        (_IF_EQUAL, 0, 4, _X86_64),
        (_LOAD, 0, 0, 0),  # The system call.
        (_IF_EQUAL, 0, 3, _SYS_SOCKET),
        (_LOAD, 0, 0, 16),  # Its first argument.
        (_IF_EQUAL, 0, 1, socket.AF_VSOCK),
        (_RETURN, 0, 0, _FAIL_WITH | errno.EAFNOSUPPORT),
        (_RETURN, 0, 0, _ALLOW),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *line) for line in program))
    header = struct.pack("HP", len(program), ctypes.addressof(code))
    check(libc.prctl(_PR_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0))))
    check(libc.prctl(_PR_SET_SECCOMP, ctypes.c_ulong(_SECCOMP_MODE_FILTER), header))
