#include <stdint.h>

#include "cli/command.h"
#include "sweep/merge.h"
#include "sweep/report.h"

static rr_status run(const rr_call *call, rr_error *err) {
    const char *output = nullptr;
    const rr_option options[] = {
        {"output", 'o', "OUT.h5", "the joined file; added to if it exists", .text = &output}, {}};
    rr_operands operands;
    RR_CHECK(rr_parse_options(call, options, &operands, err));
    if (!output) return RR_FAIL(err, RR_BAD_INPUT, "name the joined file with -o OUT.h5");
    RR_CHECK(rr_merge(operands.count, operands.items, output, err));
    return rr_report(output, RR_REPORT_BRIEF, stdout, err);
}

const rr_command rr_command_merge = {.name = "merge",
                                     .usage = "SHARD.h5... -o OUT.h5",
                                     .summary = "Join the shards of a job array",
                                     .least_operands = 1,
                                     .most_operands = SIZE_MAX,
                                     .run = run};
