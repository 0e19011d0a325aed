#include "store/contents.h"

#include <cblas.h>
#include <gsl/gsl_version.h>
#include <hdf5.h>
#include <inttypes.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "kernels/dispatch.h"
#include "store/schema.h"

static char *library_versions(void) {
    char mpi[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Get_library_version(mpi, &length); /* Allowed before MPI_Init. */
    unsigned major, minor, release;
    H5get_libversion(&major, &minor, &release);
    return rr_format("%.*s; HDF5 %u.%u.%u; GSL %s; %s", (int)strcspn(mpi, ",\n"), mpi, major, minor,
                     release, gsl_version, openblas_get_config());
}

rr_contents rr_contents_create(rr_kind kind, size_t curves, size_t configs) {
    const rr_contents contents = {
        .kind = kind,
        .root = {.version = rr_format("%s", RELURATE_VERSION),
                 .libraries = library_versions(),
                 .instruction_set = rr_format("%s", rr_kernels_name()),
                 .replicates = 1,
                 .keep_networks = 1,
                 .shards = 1},
        .config_count = configs,
        .curve_count = curves,
        .configs = RR_NEW(rr_config_row, configs),
        .curves = RR_NEW(rr_curve_row, curves),
    };
    rr_blank_rows(&rr_config_schema, configs, contents.configs);
    rr_blank_rows(&rr_curve_schema, curves, contents.curves);
    for (size_t i = 0; i < curves; i++) {
        contents.curves[i].baseline = -1;
        contents.curves[i].input_start = -1;
    }
    return contents;
}

static void free_texts(const rr_schema *schema, size_t count, void *rows) {
    for (size_t j = 0; j < schema->count; j++) {
        if (schema->columns[j].type != RR_STORED_TEXT) continue;
        for (size_t i = 0; i < count; i++)
            free(*(char **)((char *)rows + i * schema->row_size + schema->columns[j].offset));
    }
}

void rr_contents_drop_tables(rr_contents *contents) {
    for (int k = 0; k < RR_STORED_TABLES; k++) {
        const rr_stored_table table = rr_contents_table(contents, k);
        free_texts(table.schema, *table.count, *table.rows);
        free(*table.rows);
    }
    *contents = (rr_contents){.kind = contents->kind, .root = contents->root};
}

void rr_contents_free(rr_contents *contents) {
    rr_contents_drop_tables(contents);
    free_texts(&rr_root_schema, 1, &contents->root);
    *contents = (rr_contents){};
}

char *rr_key_name(uint64_t key) {
    return rr_format("%016" PRIx64, key);
}

size_t rr_contents_curve_start(const rr_contents *contents, size_t curve) {
    size_t low = 0, high = contents->config_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if ((size_t)contents->configs[middle].curve < curve)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
