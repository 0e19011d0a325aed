/* The estimators that rr_fit_sample chooses from. */
#ifndef RR_ESTIMATE_ESTIMATORS_H
#define RR_ESTIMATE_ESTIMATORS_H

#include "estimate/fit.h"

/* Collective. The fit arrives with no clip and every input in use. The estimator sets the
 * predictor and whatever else differs; the caller then scores it. */
typedef rr_status rr_fitter(const rr_group *group, const rr_sample *sample,
                            const rr_request *request, rr_fit *fit, rr_error *err);
typedef rr_cost rr_forecast(const rr_method *method, const rr_class *limits, double n, int d,
                            int ranks);

rr_fitter rr_fit_sparse, rr_fit_dense, rr_fit_constant, rr_fit_linear, rr_fit_knn, rr_fit_kernel;
rr_forecast rr_cost_sparse, rr_cost_dense, rr_cost_constant, rr_cost_linear, rr_cost_knn,
    rr_cost_kernel;

/* Local. Makes the fit predict with this network, of which it keeps no reference. */
void rr_fit_predict_with(rr_fit *fit, const rr_network *net);
/* Collective. Sets `fitted` and `train_mse` from the present predictor, and returns the second. */
double rr_fit_score(const rr_group *group, const rr_sample *sample, rr_fit *fit);

#endif
