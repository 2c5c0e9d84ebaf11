"""Imitates what Android's crash handler writes to logcat, in its `threadtime` format."""

import time

SERVICE = "/vendor/bin/hw/android.hardware.neuralnetworks-service-test"
SERVICE_PID = 777


def write_tombstone(logcat, program, pid, reason):
    name = program.rpartition("/")[2][-15:]
    signal = "signal 6 (SIGABRT), code -1 (SI_QUEUE)"
    lines = [
        ("libc", f"Fatal {signal} in tid {pid} ({name}), pid {pid} ({name})"),
        ("DEBUG", " ".join(["***"] * 16)),
        ("DEBUG", f"Cmdline: {program}"),
        ("DEBUG", f"pid: {pid}, tid: {pid}, name: {name}  >>> {program} <<<"),
        ("DEBUG", f"{signal}, fault addr --------"),
        ("DEBUG", f"Abort message: '{reason}'"),
        ("DEBUG", "backtrace:"),
        ("DEBUG", "      #00 pc 000000000005b730  /system/lib64/libc.so (abort+168)"),
        ("DEBUG", "      #01 pc 0000000000012f04  /vendor/lib64/libtest_npu.so (run_kernel+92)"),
    ]
    now = time.time()
    stamp = f"{time.strftime('%m-%d %H:%M:%S', time.localtime(now))}.{int(now % 1 * 1000):03}"
    with logcat.open("a") as file:
        file.writelines(f"{stamp} {pid:5} {pid:5} F {tag:8}: {text}\n" for tag, text in lines)
