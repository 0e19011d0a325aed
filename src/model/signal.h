/* The size of the signal, for noise that is relative to it. */
#ifndef RR_MODEL_SIGNAL_H
#define RR_MODEL_SIGNAL_H

#include "model/model.h"

/* The sd, interquartile range or root mean square of f0 under the design, from that many points. */
rr_status rr_signal_size(rr_model *model, rr_signal_measure measure, size_t points, double *size,
                         rr_error *err);

#endif
