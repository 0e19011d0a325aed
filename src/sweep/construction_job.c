#include "sweep/construction_job.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "sweep/capacity.h"

void rr_record_construction(const rr_construction *built, rr_fit_row *row) {
    const rr_network *net = &built->network;
    bool *used = RR_NEW(bool, net->width[0]);
    row->inputs_used = rr_network_inputs_used(net, used);
    free(used);
    row->depth = net->depth;
    row->width = rr_network_width(net);
    row->nonzeros = (int64_t)net->count;
    row->sup_error = built->sup_error;
    row->blend_error = built->blend_error;
    row->search_points = (double)built->points;
}

static uint64_t key_of(uint64_t content, const rr_construction_options *options) {
    uint64_t key = rr_key_integer(rr_key_text(content, "construct"), options->points);
    for (int i = 0; i < RR_MAX_LAYERS; i++)
        key = rr_key_number(rr_key_number(key, options->cells[i]), options->precisions[i]);
    return key;
}

rr_status rr_drive_construction(const rr_group *world, rr_job job, uint64_t content,
                                const rr_construction_options *options, rr_error *err) {
    job.file.path = options->path;
    job.file.key = key_of(content, options);
    job.file.shards = 1;
    const double configs = (double)job.workload.configs;
    const double bytes =
        rr_store_bytes(RR_CONSTRUCT_FILE, configs, configs, configs, (double)job.file.room);
    /* Packing the finished file takes a second copy of it. */
    RR_CHECK(
        rr_check_space(world, options->path, 2 * bytes, "build fewer or smaller networks", err));
    return rr_drive(world, &job, nullptr, err);
}
