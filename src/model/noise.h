/* The laws of the noise. */
#ifndef RR_MODEL_NOISE_H
#define RR_MODEL_NOISE_H

#include "model/checker.h"

/* Needs the design's facts. Sets facts->noise_scale, and folds the noise into facts->key. */
rr_status rr_noise_check(const rr_checker *c);
/* The sd of the standard law; NaN if it has none. */
double rr_noise_standard_sd(const rr_noise *noise);
/* One draw from the standard law. */
double rr_noise_draw(const rr_noise *noise, uint64_t key, uint64_t index);

#endif
