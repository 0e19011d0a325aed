/* All of a result file but its fits and networks. Everything here is Local. */
#ifndef RR_STORE_CONTENTS_H
#define RR_STORE_CONTENTS_H

#include <stddef.h>

#include "store/columns.h"

/* It owns its arrays and texts; {0} is an empty value that may be freed. The configurations are in
 * order of their curves, and fit = configuration * replicates + replicate. */
typedef struct {
    rr_kind kind;
    rr_root_row root;
    size_t config_count, curve_count, input_count, variable_count, level_count, table_count;
    rr_config_row *configs;
    rr_curve_row *curves;
    rr_input_row *inputs;
    rr_variable_row *variables;
    rr_level_row *levels;
    rr_table_row *tables;
} rr_contents;

/* Blank rows, with no baseline and no input map; one replicate, one shard and this program's
 * versions. */
rr_contents rr_contents_create(rr_kind kind, size_t curves, size_t configs);
/* Leaves the kind and the root. */
void rr_contents_drop_tables(rr_contents *contents);
void rr_contents_free(rr_contents *contents);

/* The spelling of content keys in the file. The caller frees it. */
char *rr_key_name(uint64_t key);

/* The configurations of a curve run from its start to that of the next. */
size_t rr_contents_curve_start(const rr_contents *contents, size_t curve);

static inline size_t rr_contents_fits(const rr_contents *contents) {
    return contents->config_count * (size_t)contents->root.replicates;
}

/* Whether the file's shard runs the fit. */
static inline bool rr_contents_owns(const rr_contents *contents, size_t fit) {
    return contents->root.shards <= 1 ||
           fit % (size_t)contents->root.shards == (size_t)contents->root.shard;
}

#endif
