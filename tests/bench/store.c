/* Times the result file alone, on made-up fits.
 * Usage: bench_store FILE.h5 [FITS [REPLICATES [NONZEROS]]] */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/random.h"
#include "store/store.h"
#include "sweep/summarise.h"

enum { SIZES = 10, BATCH = 100, SINGLES = 2000 };

typedef struct {
    size_t curves, replicates;
} shape;

static rr_error err;

static void require(rr_status status) {
    if (status == RR_OK) return;
    fprintf(stderr, "%s\n", err.text);
    exit(status);
}

static double lap(void) {
    static double last;
    const double before = last;
    last = rr_seconds();
    return last - before;
}

static rr_status describe(const void *context, rr_contents *contents, rr_error *) {
    const shape *grid = context;
    *contents = rr_contents_create(RR_SWEEP_FILE, grid->curves, grid->curves * SIZES);
    contents->root.replicates = contents->root.keep_networks = (int64_t)grid->replicates;
    for (size_t c = 0; c < contents->config_count; c++) {
        contents->configs[c].curve = (int32_t)(c / SIZES);
        contents->configs[c].n = INT64_C(100) << c % SIZES;
        contents->curves[c / SIZES].d = 1;
    }
    return RR_OK;
}

static void write_fits(rr_store *store, size_t first, size_t end, size_t batch,
                       const rr_network *net) {
    static rr_result results[BATCH];
    rr_stream stream = rr_stream_open(1, first);
    rr_fit_row row = rr_blank_fit();
    row.status = RR_FIT_DONE;
    row.depth = net->depth;
    row.nonzeros = (int64_t)net->count;
    for (size_t fit = first; fit < end; fit += batch) {
        const size_t count = RR_MIN(end - fit, batch);
        for (size_t i = 0; i < count; i++) {
            row.risk = rr_random_uniform(&stream);
            results[i] = (rr_result){row, net, nullptr};
        }
        require(rr_store_write(store, fit, count, results, fit * net->count, &err));
    }
}

int main(int argc, char **argv) {
    if (argc < 2 || access(argv[1], F_OK) == 0) {
        fputs("usage: bench_store NEW_FILE.h5 [FITS [REPLICATES [NONZEROS]]]\n", stderr);
        return RR_BAD_INPUT;
    }
    const double wanted = argc > 2 ? strtod(argv[2], nullptr) : 1e6;
    const size_t replicates = argc > 3 ? (size_t)strtod(argv[3], nullptr) : 100;
    const int nonzeros = argc > 4 ? (int)strtod(argv[4], nullptr) : 20;
    const shape grid = {(size_t)ceil(wanted / (double)(replicates * SIZES)), replicates};
    const size_t fits = grid.curves * SIZES * replicates, singles = RR_MIN(fits / 2, SINGLES);
    rr_network net = rr_network_create(1, 2);
    for (int i = 0; i < nonzeros; i++) rr_network_add(&net, 0, i, 0, 0.5);

    MPI_Init(&argc, &argv);
    const rr_store_request request = {.path = argv[1],
                                      .shards = 1,
                                      .room = fits * net.count,
                                      .describe = describe,
                                      .context = &grid};
    rr_store *store;
    printf("%zu fits, %zu replicates, %d non-zeros each\n", fits, replicates, nonzeros);
    lap();
    require(rr_store_open(&RR_ALONE, &request, &store, &err));
    printf("create                  %8.3f s\n", lap());
    write_fits(store, 0, singles, 1, &net);
    printf("write a fit alone       %8.1f us\n", 1e6 * lap() / (double)singles);
    write_fits(store, singles, fits - 1, BATCH, &net);
    printf("write a fit among %d   %8.1f us\n", BATCH, 1e6 * lap() / (double)(fits - singles));
    require(rr_store_close(store, rr_summarise, &err));
    printf("stop, with statistics   %8.3f s\n", lap());
    require(rr_store_open(&RR_ALONE, &request, &store, &err));
    printf("resume, with checksums  %8.3f s\n", lap());
    write_fits(store, fits - 1, fits, 1, &net);
    require(rr_store_close(store, rr_summarise, &err));
    printf("pack, with statistics   %8.3f s\n", lap());

    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("peak memory             %8.1f MB\n", (double)usage.ru_maxrss / 1e3);
    unlink(argv[1]);
    rr_network_free(&net);
    MPI_Finalize();
    return 0;
}
