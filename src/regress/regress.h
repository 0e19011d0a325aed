/* Fits a user's data: the maps, the outliers, the held-out error and the final network. */
#ifndef RR_REGRESS_REGRESS_H
#define RR_REGRESS_REGRESS_H

#include <stdint.h>

#include "estimate/group.h"
#include "estimate/method.h"
#include "input/frame.h"

enum { RR_AUTO_FOLDS = -1 };

typedef struct {
    rr_method method; /* From rr_method_parse. A number for the clip is in the response's units. */
    uint64_t seed;
    /* Of the cross-validation; 0 for none. RR_AUTO_FOLDS holds out fifths until they add up to
     * 200 rows. */
    int folds;
    bool keep_outliers;
} rr_regress_options;

/* Collective; every rank gets the same status. The frame and the options are read, and the model
 * and the report set, on rank 0 alone. Free the model, on every rank, whatever the status. */
rr_status rr_regress(const rr_group *group, const rr_frame *frame,
                     const rr_regress_options *options, rr_fitted *model, rr_fitted_report *report,
                     rr_error *err);

#endif
