/* Keeps two jobs from writing one result file: MPI-IO takes no lock of its own. Local. */
#ifndef RR_STORE_LOCK_H
#define RR_STORE_LOCK_H

#include "base/status.h"

/* {0} may be released. The lock is on PATH.lock, and dies with the process. */
typedef struct {
    char *path; /* Of the result file; where a symbolic link was given, of its target. */
    bool exists;
    char *lock_path; /* nullptr unless the lock is held. */
    int descriptor;
} rr_lock;

/* Release the lock whatever the status. */
rr_status rr_lock_take(const char *path, rr_lock *lock, rr_error *err);
void rr_lock_release(rr_lock *lock);

#endif
