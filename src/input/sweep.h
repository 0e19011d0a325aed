/* A sweep file, checked and expanded into its grid. Everything here is Local, and gives the same
 * result on every rank. */
#ifndef RR_INPUT_SWEEP_H
#define RR_INPUT_SWEEP_H

#include <stddef.h>
#include <stdint.h>

#include "base/status.h"
#include "estimate/method.h"
#include "model/model.h"

/* The configurations that differ in n alone. */
typedef struct {
    rr_problem problem; /* Its strings and arrays belong to the sweep. */
    rr_facts facts;
    rr_method method;
    char *label;  /* The target, then every setting that differs between its curves. Distinct. */
    char *origin; /* "file:line" of its target, to put in front of a message. */
    const char **axis_values; /* [axis_count]; empty where a key does not apply. */
    uint64_t
        key; /* Of the problem and the method; not of the seed, nor of its place in the grid. */
    const struct rr_node *nodes[3]; /* Private: where its target, design and noise were typed. */
} rr_curve;

/* Read by `construct` alone. Each list is distinct and increasing, and empty if it was left out. */
typedef struct {
    size_t cell_count, precision_count;
    double *cells, *precisions;
    int form; /* 0 full, 1 variant. */
} rr_construct_settings;

typedef struct {
    char *text;      /* The file as it was typed. */
    char *overrides; /* The --set arguments, one a line. */
    /* Every setting used, defaults and overrides included, as a sweep file. Parsing it, with no
     * overrides, gives this sweep again. */
    char *settings;
    uint64_t key; /* Of the content: comments, layout and the order of keys do not enter. */

    uint64_t seed; /* At most 1e15. */
    size_t replicates, test_points;
    size_t keep_networks; /* Replicates 0 .. keep_networks - 1 store theirs; at most replicates. */
    size_t size_count;    /* 0 only if construct.cells stands in for n. */
    double *sizes;        /* n: whole, distinct and increasing, up to 1e18. */
    size_t curve_count;
    rr_curve *curves;
    size_t axis_count;
    const char **axis_names; /* "target", then the keys whose values differ between curves. */
    size_t skipped;    /* Combinations of target, design and noise that the grid made impossible. */
    char *skip_reason; /* Of the first of them; nullptr if there is none. */
    rr_construct_settings construct;

    const struct rr_node *root; /* Private. */
    struct rr_arena *arena;     /* Private: holds all of the above. */
} rr_sweep;

/* The caller frees *text. */
rr_status rr_sweep_read(const char *path, char **text, rr_error *err);
/* `name` stands for the file in messages; each override is "key=value". It does not ask
 * whether samples can be drawn. Free the sweep whatever the status. */
rr_status rr_sweep_parse(const char *name, const char *text, const char *const *overrides,
                         size_t override_count, rr_sweep *sweep, rr_error *err);
/* rr_sweep_read, then rr_sweep_parse. */
rr_status rr_sweep_load(const char *path, const char *const *overrides, size_t override_count,
                        rr_sweep *sweep, rr_error *err);
/* For commands that draw samples: every formula is finite on its design, no n out-resolves its
 * target, and n and the number of fits are within the limits of a run. */
rr_status rr_sweep_check_sampling(const rr_sweep *sweep, rr_error *err);
void rr_sweep_free(rr_sweep *sweep);

/* configuration = curve * size_count + size; fit = configuration * replicates + replicate. */
static inline size_t rr_sweep_configs(const rr_sweep *sweep) {
    return sweep->curve_count * sweep->size_count;
}

static inline size_t rr_sweep_fits(const rr_sweep *sweep) {
    return rr_sweep_configs(sweep) * sweep->replicates;
}

static inline const rr_curve *rr_config_curve(const rr_sweep *sweep, size_t config) {
    return &sweep->curves[config / sweep->size_count];
}

static inline double rr_config_size(const rr_sweep *sweep, size_t config) {
    return sweep->sizes[config % sweep->size_count];
}

#endif
