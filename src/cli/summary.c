#include "cli/command.h"
#include "sweep/report.h"

static rr_status run(const rr_call *call, rr_error *err) {
    bool csv = false, points = false;
    double curve = RR_EVERY_CURVE;
    const rr_option options[] = {
        {"points", 0, nullptr, "list every curve's points, however many", .flag = &points},
        {"curve", 0, "I", "only this curve, from 0, with its points", .number = &curve, .low = 0,
         .high = 1e9, .whole = true},
        {"csv", 0, nullptr, "every stored column, one row per configuration", .flag = &csv},
        {}};
    rr_operands operands;
    RR_CHECK(rr_parse_options(call, options, &operands, err));
    const rr_report_detail text = points ? RR_REPORT_POINTS : RR_REPORT_BRIEF;
    return rr_report_curve(operands.items[0], csv ? RR_REPORT_CSV : text, (long)curve, stdout, err);
}

const rr_command rr_command_summary = {
    .name = "summary",
    .usage = "FILE.h5 [OPTION]...",
    .summary = "Show the risk curves, slopes and counts of a result file, also during its run",
    .least_operands = 1,
    .most_operands = 1,
    .run = run};
