/* One building block, as the only fit of a file. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "sweep/construction_job.h"

typedef struct {
    const rr_block *block;
    rr_block_plan plan;
    size_t points;
} block_job;

static rr_status describe_block(const void *context, rr_contents *contents, rr_error *) {
    const rr_block_plan *block = &((const block_job *)context)->plan;
    *contents = rr_contents_create(RR_CONSTRUCT_FILE, 1, 1);
    contents->curves[0].label = rr_format("%s", block->label.chars);
    contents->curves[0].d = block->inputs;
    contents->configs[0].depth = block->size.depth;
    contents->configs[0].width = block->size.width;
    contents->configs[0].sparsity = block->size.nonzeros;
    contents->configs[0].clip = INFINITY;
    return RR_OK;
}

static rr_status build_block(const void *context, const rr_task *, rr_fit_row *row,
                             rr_network *network, rr_error *) {
    const block_job *self = context;
    const rr_construction built = rr_block_construct(self->block, self->points);
    rr_record_construction(&built, row);
    *network = built.network;
    row->clip = INFINITY;
    row->sup_error_bound = self->plan.size.error;
    row->rounding_allowance = self->plan.rounding;
    if (self->block->cells > 0) row->cells = self->block->cells;
    if (self->block->precision > 0) row->precision = self->block->precision;
    row->form = RR_FORM_BLOCK;
    return RR_OK;
}

rr_status rr_construct_block(const rr_group *world, const rr_block *block,
                             const rr_construction_options *options, rr_error *err) {
    block_job self = {.block = block, .points = options->points};
    rr_status status =
        rr_group_agree(world, rr_block_check(block, options->memory, &self.plan, err), err);
    if (status == RR_OK) {
        const rr_job job = {.file = {.room = (size_t)self.plan.size.nonzeros,
                                     .describe = describe_block,
                                     .context = &self},
                            .workload = {1, 1, &(rr_demand){1, 1}},
                            .work = build_block,
                            .context = &self};
        const uint64_t content = rr_key_text(0, self.plan.label.chars);
        status = rr_drive_construction(world, job, content, options, err);
    }
    free(self.plan.label.chars);
    return status;
}
