/* HDF5 keeps strings in a heap without checksums, and crashes or loops for ever on a damaged one
 * (seen in 1.10.8). Between these calls, either ends the process with a message and status 1.
 * Private to the store; Local. */
#ifndef RR_STORE_GUARD_H
#define RR_STORE_GUARD_H

#include <stddef.h>

void rr_guard_begin(const char *path);
/* Allows ample processor time, from now, to read a table of that many rows. */
void rr_guard_allow(size_t rows);
void rr_guard_end(void);

#endif
