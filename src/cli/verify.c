#include "sweep/verify.h"
#include "cli/command.h"

static rr_status run(const rr_call *call, rr_error *err) {
    bool quick = false;
    const rr_option options[] = {
        {"quick", 0, nullptr, "do not measure the risks again", .flag = &quick}, {}};
    rr_operands operands;
    RR_CHECK(rr_parse_options(call, options, &operands, err));
    const rr_group world = rr_group_of(MPI_COMM_WORLD);
    return rr_verify(&world, operands.items[0], !quick, stdout, err);
}

const rr_command rr_command_verify = {
    .name = "verify",
    .usage = "FILE.h5 [--quick]",
    .summary = "Recheck the checksums, classes, risks and statistics of a result file",
    .least_operands = 1,
    .most_operands = 1,
    .parallel = true,
    .run = run};
