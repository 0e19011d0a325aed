/* HDF5 keeps strings in a heap without checksums, and crashes or loops for ever on a damaged one
 * (seen in 1.10.8). The guard turns either into a refusal. Everything here is Local. */
#ifndef RR_STORE_GUARD_H
#define RR_STORE_GUARD_H

#include <stddef.h>

/* Lets the guard catch signals in this process, and end it with a message and status 1. That is
 * for the program, whose MPI may not bear a fork. Otherwise each reading is tried in a child first.
 */
void rr_guard_own_process(void);

/* Calls read(context), or returns false if HDF5 would not come back from it. */
bool rr_guard_read(const char *path, void (*read)(void *context), void *context);
/* Within that call, allows ample processor time, from now, to read a table of that many rows. */
void rr_guard_allow(size_t rows);

#endif
