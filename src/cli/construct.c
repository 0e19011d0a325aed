#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cli/command.h"
#include "sweep/capacity.h"
#include "sweep/construction.h"
#include "sweep/report.h"
#include "sweep/stop.h"

constexpr double MOST_CELLS = 1e9;

typedef struct {
    rr_construction_options file;
    rr_block block;
    rr_words overrides;
    bool variant;
} choices;

/* One whole number, or one per layer with commas between. */
static rr_status parse_layers(const char *name, const char *text, double most, double *values,
                              int *count, rr_error *err) {
    size_t given = 0;
    if (text)
        RR_CHECK(rr_parse_list((rr_list_rule){name, 1, most, true}, text, values, RR_MAX_LAYERS,
                               &given, err));
    *count = (int)given;
    return RR_OK;
}

static rr_status construct_block(const rr_group *world, choices *chosen, rr_error *err) {
    if (chosen->overrides.count || chosen->variant)
        return RR_FAIL(err, RR_BAD_INPUT, "--set and --variant are for a sweep file, not a block");
    if (chosen->file.cell_count > 1 || chosen->file.precision_count > 1)
        return RR_FAIL(err, RR_BAD_INPUT, "a block takes one value of --cells and of --precision");
    chosen->block.cells = chosen->file.cells[0];
    chosen->block.precision = chosen->file.precisions[0];
    return rr_construct_block(world, &chosen->block, &chosen->file, err);
}

/* The options become overrides, so that the file's settings record them. */
static rr_status construct_sweep(const rr_group *world, const char *path, choices *chosen,
                                 rr_error *err) {
    rr_construction_options *file = &chosen->file;
    if (chosen->block.inputs || chosen->block.degree || chosen->block.gain)
        return RR_FAIL(err, RR_BAD_INPUT, "--inputs, --degree and --gain go with --block");
    const char *overrides[RR_COUNT(chosen->overrides.items) + 3];
    char *cells = rr_format("construct.cells=%.0f", file->cells[0]),
         *precision = rr_format("construct.precision=%.0f", file->precisions[0]);
    size_t count = 0;
    for (; count < chosen->overrides.count; count++)
        overrides[count] = chosen->overrides.items[count];
    if (file->cell_count) overrides[count++] = cells;
    if (file->precision_count) overrides[count++] = precision;
    if (chosen->variant) overrides[count++] = "construct.form=variant";

    rr_sweep sweep;
    rr_status status = rr_sweep_share(world, path, overrides, count, &sweep, err);
    if (status == RR_OK && world->rank == 0) rr_note_skipped(&sweep);
    if (status == RR_OK) status = rr_construct_sweep(world, &sweep, file, err);
    rr_sweep_free(&sweep);
    free(cells);
    free(precision);
    return status;
}

static rr_status run(const rr_call *call, rr_error *err) {
    choices chosen = {};
    rr_construction_options *file = &chosen.file;
    const char *cells = nullptr, *precision = nullptr, *time_limit = nullptr;
    double points = 0, gigabytes = 0;
    const rr_option options[] = {
        {"output", 'o', "OUT.h5", "the result file; resumed if it exists", .text = &file->path},
        {"cells", 0, "M", "cells per axis, or one per layer: 8,6 (default: from n)",
         .text = &cells},
        {"precision", 0, "m", "Mult errs by 4^-(m+1); likewise (default: from M)",
         .text = &precision},
        {"variant", 0, nullptr, "the cheaper form, in every layer with beta <= 2",
         .flag = &chosen.variant},
        {"set", 0, "KEY=VALUE", "override a key of the sweep file", .list = &chosen.overrides},
        {"points", 0, "P", "points in the search for the sup error (default: by size)",
         .number = &points, .low = 1, .high = 1e9, .whole = true},
        {"memory-limit", 0, "GB", "per rank (default: its share of the node)", .number = &gigabytes,
         .low = 1e-6, .high = 1e6},
        {"time-limit", 0, "TIME", "stop with status 75 after 90 (seconds), 15m, 2h, 1:30:00",
         .text = &time_limit},
        {"block", 0, "NAME", "no sweep, one block: parabola, mult, product, mon, hat, scale",
         .text = &chosen.block.name},
        {"inputs", 0, "D", "of the blocks product, mon and hat", .number = &chosen.block.inputs,
         .low = 1, .high = RR_MAX_INPUTS, .whole = true},
        {"degree", 0, "K", "of the block mon", .number = &chosen.block.degree, .low = 2,
         .high = 1000, .whole = true},
        {"gain", 0, "G", "of the block scale", .number = &chosen.block.gain, .low = 1e-300,
         .high = 1e300},
        {}};
    rr_operands operands;
    RR_CHECK(rr_parse_options(call, options, &operands, err));
    if (operands.count != !chosen.block.name)
        return RR_FAIL(err, RR_BAD_INPUT, "give either a sweep file or --block NAME");
    if (!file->path || !*file->path)
        return RR_FAIL(err, RR_BAD_INPUT, "name the result file with -o OUT.h5");
    RR_CHECK(parse_layers("cells", cells, MOST_CELLS, file->cells, &file->cell_count, err));
    RR_CHECK(parse_layers("precision", precision, RR_MAX_PRECISION, file->precisions,
                          &file->precision_count, err));
    RR_CHECK(rr_stop_arm(time_limit, err));

    const rr_group world = rr_group_of(MPI_COMM_WORLD);
    file->points = (size_t)points;
    file->memory = gigabytes > 0 ? 1e9 * gigabytes : rr_memory_per_rank(&world);
    RR_CHECK(chosen.block.name ? construct_block(&world, &chosen, err)
                               : construct_sweep(&world, operands.items[0], &chosen, err));
    return rr_group_agree(
        &world, world.rank == 0 ? rr_report(file->path, RR_REPORT_POINTS, stdout, err) : RR_OK,
        err);
}

const rr_command rr_command_construct = {.name = "construct",
                                         .usage =
                                             "{SWEEP.yaml | --block NAME} -o OUT.h5 [OPTION]...",
                                         .summary = "Build the explicit approximation networks",
                                         .most_operands = 1,
                                         .parallel = true,
                                         .run = run};
