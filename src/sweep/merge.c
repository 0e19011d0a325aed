#include "sweep/merge.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "base/text.h"
#include "store/gather.h"
#include "store/lock.h"
#include "sweep/summarise.h"

static bool same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Every shard is open at once, and a job array can pass the usual soft limit of 1024. */
static void allow_more_files(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

static rr_status check_alike(rr_file *file, rr_file *first, rr_error *err) {
    const rr_contents *contents = rr_file_contents(file);
    const rr_root_row *root = &contents->root, *wanted = &rr_file_contents(first)->root;
    const char *path = rr_file_path(file);
    if (contents->kind == RR_TABLE_FILE)
        return RR_FAIL(err, RR_BAD_INPUT, "%s holds a model of a table, not a sweep", path);
    if (strcmp(root->sweep_key, wanted->sweep_key) != 0)
        return RR_FAIL(err, RR_BAD_INPUT, "%s holds a different sweep from %s", path,
                       rr_file_path(first));
    if (strcmp(root->version, wanted->version) != 0)
        return RR_FAIL(err, RR_BAD_INPUT, "%s is by relurate %s, but %s by %s", path, root->version,
                       rr_file_path(first), wanted->version);
    return RR_OK;
}

static void list_shards(rr_text *text, const char *what, const bool *marked, int shards) {
    enum { LISTED = 20 };
    int count = 0;
    for (int i = 0; i < shards; i++) {
        if (!marked[i] || count++ >= LISTED) continue;
        if (count == 1) rr_text_add(text, "; %s:", what);
        rr_text_add(text, "%s %d/%d", count > 1 ? "," : "", i, shards);
    }
    if (count > LISTED) rr_text_add(text, " and %d more", count - LISTED);
}

/* Names the shards, of a division into `shards`, that the pending fits belong to. */
static rr_status report_pending(const rr_gather *gather, int shards, const bool *given,
                                const char *output, rr_error *err) {
    bool *missing = RR_NEW(bool, (size_t)shards), *unfinished = RR_NEW(bool, (size_t)shards);
    const size_t fits = rr_contents_fits(gather->contents);
    for (size_t fit = 0; fit < fits; fit++) {
        const size_t shard = fit % (size_t)shards;
        if (gather->status[fit] == RR_FIT_PENDING)
            (given[shard] ? unfinished : missing)[shard] = true;
    }
    rr_text text = {};
    rr_text_add(&text, "%s lacks %zu of %zu fits", output, gather->state.pending, fits);
    list_shards(&text, "shards missing", missing, shards);
    list_shards(&text, gather->state.torn ? "shards damaged or unfinished" : "shards unfinished",
                unfinished, shards);
    rr_error_set(err, "%s. Merge again once they have run, or give this file to 'run -o'",
                 text.chars);
    free(text.chars);
    free(missing);
    free(unfinished);
    return RR_STOPPED;
}

static rr_status join(size_t count, rr_file *const *files, const char *path, rr_error *err) {
    rr_contents *contents = rr_file_contents(files[0]);
    const int shards = contents->root.shards;
    bool *given = RR_NEW(bool, (size_t)shards);
    for (size_t i = 0; i < count; i++) {
        const rr_root_row *root = &rr_file_contents(files[i])->root;
        if (root->shards == shards) given[root->shard] = true;
    }
    contents->root.shard = 0;
    contents->root.shards = 1;
    rr_gather gather = {.contents = contents, .file_count = count, .files = files};
    rr_status status;
    RR_TRY(rr_gather_survey(&gather, err));
    RR_TRY(rr_gather_write(&gather, path, 0, rr_summarise, err));
    if (gather.state.pending) status = report_pending(&gather, shards, given, path, err);
done:
    rr_gather_free(&gather);
    free(given);
    return status;
}

rr_status rr_merge(size_t count, char *const *shards, const char *output, rr_error *err) {
    if (count >= RR_MOST_SOURCES)
        return RR_FAIL(err, RR_BAD_INPUT, "at most %d files can be merged at once",
                       RR_MOST_SOURCES - 1);
    for (size_t i = 0; i < count; i++)
        if (same_file(shards[i], output))
            return RR_FAIL(err, RR_BAD_INPUT, "%s is both an input and the output", output);
    allow_more_files();

    rr_status status;
    rr_lock lock;
    rr_file **files = RR_NEW(rr_file *, count + 1);
    RR_TRY(rr_lock_take(output, &lock, err));
    for (size_t i = 0; i < count + lock.exists; i++) {
        RR_TRY(rr_file_open(i < count ? shards[i] : output, &files[i], err));
        RR_TRY(check_alike(files[i], files[0], err));
        /* Each repeats the first's tables, and only its fits are wanted. */
        if (i > 0) rr_contents_drop_tables(rr_file_contents(files[i]));
    }
    if (lock.exists && rr_file_contents(files[count])->root.shards > 1)
        RR_TRY(RR_FAIL(err, RR_BAD_INPUT, "%s is a shard itself; choose another output", output));
    status = join(count + lock.exists, files, lock.path, err);
done:
    for (size_t i = 0; i <= count; i++) rr_file_close(files[i]);
    free(files);
    rr_lock_release(&lock);
    return status;
}
