// What NNAPI and the driver print, kept apart from the records and one job at a time.
#pragma once

// The file is unlinked at once, so it goes when the shim does.
void log_open(const char *path);

// Sends this process's standard output and standard error to the log.
void log_capture(void);

void log_clear(void);
void log_send_tail(void);
