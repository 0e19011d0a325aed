/* One fit to some of a table's rows. Call these on rank 0, while the others serve (dealer.h). */
#ifndef RR_REGRESS_TRAIN_H
#define RR_REGRESS_TRAIN_H

#include "regress/features.h"
#include "regress/regress.h"

/* Sets the model's network and maps, but not its names, and the report's limits, restarts and
 * binding. Free the model whatever the status. */
rr_status rr_train(const rr_group *group, const rr_subset *rows, const rr_method *method,
                   uint64_t key, rr_fitted *model, rr_fitted_report *report, rr_error *err);
/* Fits `training` and sets out[row] for each row of `wanted`. The method may be RR_LINEAR. */
rr_status rr_train_and_predict(const rr_group *group, const rr_subset *training,
                               const rr_subset *wanted, const rr_method *method, uint64_t key,
                               double *out, rr_error *err);

/* Fold k of `folds` goes to `held`, and the other rows to `rest`, less those marked in `skip`,
 * which may be nullptr. The caller frees rest->rows; held->rows is borrowed. */
void rr_split_fold(const rr_subset *all, size_t k, size_t folds, const bool *skip, rr_subset *held,
                   rr_subset *rest);

/* Sets predicted[row] for every row, by fits of `sparse` that have not seen it. */
rr_status rr_fit_pilots(const rr_group *group, const rr_subset *all, rr_method method, uint64_t key,
                        double *predicted, rr_error *err);
/* The value of rr_method.caution for these rows: 0 unless their responses have a long tail. */
rr_status rr_choose_caution(const rr_group *group, const rr_subset *rows, uint64_t key,
                            double *caution, rr_error *err);
/* The value of rr_method.lenient for these rows. */
rr_status rr_choose_leniency(const rr_group *group, const rr_subset *rows, uint64_t key,
                             bool *lenient, rr_error *err);
/* Marks in `outlying` the rows whose response is far from all that the inputs explain. */
rr_status rr_find_outliers(const rr_group *group, const rr_subset *all, uint64_t key,
                           bool *outlying, rr_error *err);

#endif
