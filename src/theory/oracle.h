/* The oracle inequality (Theorem 4.6) and its two halves. Everything is Local.
 * `excess` is App + Delta_n, or E MSE - sigma^2, and is at least 0. A free parameter that is NaN
 * takes its best value. */
#ifndef RR_THEORY_ORACLE_H
#define RR_THEORY_ORACLE_H

typedef struct {
    double n, sigma;
    double clip;           /* F: bounds f0 and the members of the class. */
    double delta, entropy; /* H bounds the log covering number at radius delta. */
} rr_oracle;

/* The bracket of (O1) at epsilon = 1, without the excess. */
double rr_oracle_complexity(const rr_oracle *oracle);
/* (O1), for 0 < epsilon <= 1. */
double rr_oracle_printed(const rr_oracle *oracle, double excess, double epsilon);
/* (O2). NaN for a lambda that is not below 1/(2 sigma^2). */
double rr_oracle_sharp(const rr_oracle *oracle, double excess, double lambda);

/* (4.17): bounds the empirical risk. */
double rr_oracle_empirical(const rr_oracle *oracle, double excess, double epsilon);
/* (4.16): bounds the risk of any estimator in the class by its empirical risk, whatever the noise.
 */
double rr_oracle_transfer(const rr_oracle *oracle, double empirical_risk, double epsilon);

/* Lemma 4.14: bounds E max xi_j^2 over exp(log_count) standard normals, however dependent. */
double rr_normal_maximum(double log_count);

#endif
