// Collects what the runtime and the driver print during one job, apart from the records.
#pragma once

// Creates the log file and unlinks it at once, so that it goes when the shim does.
void log_open(const char *path);

// Sends this process's standard output and standard error to the log.
void log_capture(void);

void log_clear(void);
void log_send_tail(void);
