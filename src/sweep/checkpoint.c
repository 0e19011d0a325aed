#include "sweep/checkpoint.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/memory.h"
#include "base/random.h"
#include "kernels/dispatch.h"

/* A file is the state and then its checksum, which is seeded with all that the state is tied to. */
static const char WHOLE[] = ".state", PARTIAL[] = ".state.tmp";

struct rr_checkpoints {
    char *directory;
    uint64_t key;
    size_t count, capacity;
    size_t *fits; /* Those that may have a file: about as many as there are groups. */
};

static char *path_of(const rr_checkpoints *checkpoints, size_t fit, const char *ending) {
    return rr_format("%s/%zu%s", checkpoints->directory, fit, ending);
}

static uint64_t checksum(const rr_checkpoints *checkpoints, size_t fit, int ranks,
                         const void *state, size_t size) {
    const uint64_t seed = rr_key_integer(rr_key_integer(checkpoints->key, fit), (uint64_t)ranks);
    return XXH3_64bits_withSeed(state, size, seed);
}

static bool is_listed(const rr_checkpoints *checkpoints, size_t fit) {
    for (size_t i = 0; i < checkpoints->count; i++)
        if (checkpoints->fits[i] == fit) return true;
    return false;
}

static void add_to_list(rr_checkpoints *checkpoints, size_t fit) {
    checkpoints->fits = rr_reserve(checkpoints->fits, &checkpoints->capacity,
                                   checkpoints->count + 1, sizeof *checkpoints->fits);
    checkpoints->fits[checkpoints->count++] = fit;
}

static void list_directory(rr_checkpoints *checkpoints) {
    DIR *directory = opendir(checkpoints->directory);
    if (!directory) return;
    for (const struct dirent *entry; (entry = readdir(directory));) {
        char *ending;
        const size_t fit = strtoull(entry->d_name, &ending, 10);
        if (!strcmp(ending, WHOLE) || !strcmp(ending, PARTIAL)) add_to_list(checkpoints, fit);
    }
    closedir(directory);
}

rr_checkpoints *rr_checkpoints_open(const rr_group *world, const char *result_path, uint64_t key) {
    rr_checkpoints *checkpoints = RR_NEW(rr_checkpoints, 1);
    checkpoints->directory = rr_format("%s.checkpoints", result_path);
    checkpoints->key = rr_key_text(rr_key_text(key, RELURATE_VERSION), rr_kernels_name());
    if (world->rank == 0) list_directory(checkpoints);
    rr_group_broadcast(world, &checkpoints->count, sizeof checkpoints->count);
    checkpoints->fits = rr_reserve(checkpoints->fits, &checkpoints->capacity, checkpoints->count,
                                   sizeof *checkpoints->fits);
    rr_group_broadcast(world, checkpoints->fits, checkpoints->count * sizeof *checkpoints->fits);
    return checkpoints;
}

void rr_checkpoints_close(rr_checkpoints *checkpoints) {
    free(checkpoints->directory);
    free(checkpoints->fits);
    free(checkpoints);
}

void *rr_checkpoint_load(const rr_checkpoints *checkpoints, size_t fit, int ranks, size_t *size) {
    if (!is_listed(checkpoints, fit)) return nullptr;
    char *path = path_of(checkpoints, fit, WHOLE);
    FILE *file = fopen(path, "rb");
    free(path);
    if (!file) return nullptr;
    struct stat about;
    uint64_t sum;
    const bool sized = fstat(fileno(file), &about) == 0 && (size_t)about.st_size > sizeof sum;
    *size = sized ? (size_t)about.st_size - sizeof sum : 0;
    void *state = rr_alloc(*size, 1);
    const bool sound = fread(state, *size, 1, file) == 1 && fread(&sum, sizeof sum, 1, file) == 1 &&
                       sum == checksum(checkpoints, fit, ranks, state, *size);
    fclose(file);
    if (sound) return state;
    fprintf(stderr,
            "fit %zu starts over: its checkpoint is damaged, or comes from another group size, "
            "instruction set or version\n",
            fit);
    free(state);
    return nullptr;
}

static bool write_synced(const char *path, const void *state, size_t size, uint64_t sum) {
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    const bool written = fwrite(state, 1, size, file) == size &&
                         fwrite(&sum, sizeof sum, 1, file) == 1 && fflush(file) == 0 &&
                         fsync(fileno(file)) == 0;
    return fclose(file) == 0 && written;
}

rr_status rr_checkpoint_save(rr_checkpoints *checkpoints, size_t fit, int ranks, const void *state,
                             size_t size, rr_error *err) {
    char *partial = path_of(checkpoints, fit, PARTIAL), *whole = path_of(checkpoints, fit, WHOLE);
    rr_status status = RR_OK;
    if (!is_listed(checkpoints, fit)) add_to_list(checkpoints, fit);
    if ((mkdir(checkpoints->directory, 0777) != 0 && errno != EEXIST) ||
        !write_synced(partial, state, size, checksum(checkpoints, fit, ranks, state, size)) ||
        rename(partial, whole) != 0) {
        status = RR_FAIL(err, RR_FAILED, "cannot save %s: %s", whole, strerror(errno));
        unlink(partial);
    }
    free(partial);
    free(whole);
    return status;
}

static void unlink_files(const rr_checkpoints *checkpoints, size_t fit) {
    char *partial = path_of(checkpoints, fit, PARTIAL), *whole = path_of(checkpoints, fit, WHOLE);
    unlink(partial);
    unlink(whole);
    free(partial);
    free(whole);
}

void rr_checkpoint_discard(const rr_checkpoints *checkpoints, size_t fit) {
    if (is_listed(checkpoints, fit)) unlink_files(checkpoints, fit);
}

void rr_checkpoints_remove(const char *result_path) {
    rr_checkpoints *checkpoints = rr_checkpoints_open(&RR_ALONE, result_path, 0);
    for (size_t i = 0; i < checkpoints->count; i++) unlink_files(checkpoints, checkpoints->fits[i]);
    rmdir(checkpoints->directory);
    rr_checkpoints_close(checkpoints);
}
