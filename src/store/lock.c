#include "store/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

/* A link is followed, so that two names share a lock and a rename replaces the right file. */
static char *resolve(const char *path) {
    struct stat about;
    char *target =
        lstat(path, &about) == 0 && S_ISLNK(about.st_mode) ? realpath(path, nullptr) : nullptr;
    return target ? target : rr_format("%s", path);
}

static rr_status lock_file(const char *name, const char *path, int *descriptor, rr_error *err) {
    for (;;) {
        *descriptor = open(name, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (*descriptor < 0) {
            const int cause = errno;
            return RR_FAIL(err, cause == ENOSPC || cause == EDQUOT ? RR_FAILED : RR_BAD_INPUT,
                           "cannot write %s: %s", path, strerror(cause));
        }
        struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
        if (fcntl(*descriptor, F_SETLK, &whole) != 0) {
            const int cause = errno;
            close(*descriptor);
            if (cause == EACCES || cause == EAGAIN)
                return RR_FAIL(err, RR_FAILED, "%s is in use by another job", path);
            return RR_FAIL(err, RR_FAILED, "cannot lock %s: %s; use a file system with locks", name,
                           strerror(cause));
        }
        /* The last holder may have removed the file since we opened it. */
        struct stat held, named;
        if (fstat(*descriptor, &held) == 0 && stat(name, &named) == 0 &&
            held.st_ino == named.st_ino)
            return RR_OK;
        close(*descriptor);
    }
}

/* As h5py has, in mode "r+". We only probe: on NFS a lock that we kept would block MPI-IO. */
static bool has_hdf5_writer(const char *path) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return false;
    const bool locked = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(descriptor);
    return locked;
}

rr_status rr_lock_take(const char *path, rr_lock *lock, rr_error *err) {
    *lock = (rr_lock){.path = resolve(path)};
    struct stat about;
    if (!*path) return RR_FAIL(err, RR_BAD_INPUT, "the name of the output file is empty");
    if (stat(path, &about) == 0 && !S_ISREG(about.st_mode))
        return RR_FAIL(err, RR_BAD_INPUT, "cannot write %s: it is not a regular file", path);
    char *name = rr_format("%s.lock", lock->path);
    const rr_status status = lock_file(name, path, &lock->descriptor, err);
    if (status != RR_OK) {
        free(name);
        return status;
    }
    lock->lock_path = name;
    lock->exists = access(lock->path, F_OK) == 0;
    if (lock->exists && has_hdf5_writer(lock->path))
        return RR_FAIL(err, RR_FAILED, "%s is in use: another program has it open for writing",
                       path);
    return RR_OK;
}

void rr_lock_release(rr_lock *lock) {
    if (lock->lock_path) {
        unlink(lock->lock_path);
        close(lock->descriptor);
    }
    free(lock->lock_path);
    free(lock->path);
    *lock = (rr_lock){};
}
