/* Every estimator behind one interface. */
#ifndef RR_ESTIMATE_FIT_H
#define RR_ESTIMATE_FIT_H

#include <stdint.h>

#include "estimate/group.h"
#include "estimate/method.h"
#include "model/sample.h"
#include "network/network.h"

typedef enum { RR_GO_ON, RR_SAVE, RR_SAVE_AND_STOP } rr_verdict;

/* Lets a long fit be stopped and taken up again, with the result of an unbroken one. It is used on
 * the group's rank 0 alone. */
typedef struct {
    void *context;
    rr_verdict (*poll)(void *context); /* Called often: keep it cheap. */
    void (*save)(void *context, const void *state, size_t size);
    const void *saved; /* The last state saved by this very fit, or nullptr. */
    size_t saved_size;
} rr_watch;

typedef struct {
    rr_method method;
    rr_class limits;         /* From rr_method_class. */
    uint64_t key;            /* Of the estimator's own random numbers. */
    const bool *true_inputs; /* [inputs]; read by RR_ORACLE alone. */
    const rr_watch *watch;   /* nullptr on every rank or on none. */
} rr_request;

/* Bits of rr_fit.binding: the limits that shaped the fit. */
enum { RR_BINDS_DEPTH = 1, RR_BINDS_WIDTH = 2, RR_BINDS_SPARSITY = 4 };

/* The same on every rank of the group, but for `fitted`. */
typedef struct {
    rr_network network; /* Empty (depth 0) for an estimator outside the class. */
    double clip;        /* Predictions are clipped to [-clip, clip]; INFINITY for none. */
    size_t scored;      /* The first rows of the sample, which training errors are measured on. */
    double *fitted;     /* The clipped predictions at this rank's share of those. */
    double train_mse;
    double gap; /* Lower estimate of Delta_n; NaN unless asked for. */
    int restarts, binding;
    bool *uses; /* [inputs]: those that predictions read. */

    void *predictor; /* Private, with the two functions below. */
    void (*predict)(void *predictor, size_t rows, const double *x, double *out);
    void (*release)(void *predictor);
} rr_fit;

/* Collective; every rank gets the same status, RR_STOPPED if the watch asked for it. A network is
 * checked against the class. Free the fit whatever the status. */
rr_status rr_fit_sample(const rr_group *group, const rr_sample *sample, const rr_request *request,
                        rr_fit *fit, rr_error *err);
/* Collective. The mean squared distance of `fitted` from values at the same rows. */
double rr_fit_distance(const rr_group *group, const rr_fit *fit, const double *values);
/* Local. x is [rows][inputs]. Returns how many predictions were clipped. */
size_t rr_fit_predict(const rr_fit *fit, size_t rows, const double *x, double *out);
/* Local. */
void rr_fit_free(rr_fit *fit);

#endif
