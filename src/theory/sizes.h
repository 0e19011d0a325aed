/* Sizes and error bounds of the explicit networks, from Lemma 4.9 to Theorem 4.5. Everything is
 * Local. Counts are doubles, exact below 2^53; what passes the range of a double is infinite. */
#ifndef RR_THEORY_SIZES_H
#define RR_THEORY_SIZES_H

typedef struct {
    double depth;    /* Affine maps, exactly. */
    double width;    /* No hidden layer is wider. */
    double nonzeros; /* At most. */
    double error;    /* Bounds the sup error in exact arithmetic. */
} rr_size;

/* 4^-m leaves the range of a double soon after. */
enum { RR_MAX_BOUNDED_PRECISION = 500 };

/* The least j >= 0 with 2^j >= r. */
int rr_lg(double r);
/* k = ceil(beta) - 1: the highest derivative that the Hoelder norm involves. */
int rr_taylor_order(double beta);
/* The monomials in d variables of degree 0 to `degree`. */
double rr_monomial_count(int d, int degree);
/* eta = 4^-(m+1): the error of C_m (Lemma 4.8) and of Mult_m. */
double rr_mult_error(int m);

/* Mult_m, Lemma 4.9. */
rr_size rr_mult_size(int m);
/* Mult^r_m, Lemma 4.10. Empty for one factor. */
rr_size rr_product_size(int factors, int m);
/* Mon, Lemma 4.10: degrees 1 to `degree`, with the error of the highest. Empty below degree 2. */
rr_size rr_monomials_size(int d, int degree, int m);
/* Hat, (4.11), on `cells` cells per axis. */
rr_size rr_hat_size(int d, double cells, int m);
/* Scale(gain). */
rr_size rr_scale_size(double gain);
/* Lemma 4.7: the error of the blend of Taylor polynomials. */
double rr_blend_error(double beta, double radius, double cells);

typedef struct {
    double cells;  /* M, per axis. */
    int precision; /* m */
    bool variant;  /* The cheaper form, which needs beta <= 2 and the whole unit cube. */
} rr_resolution;

/* The network of Theorem 4.5, or its variant. */
typedef struct {
    rr_size size;
    double nodes;        /* P = (M+1)^d */
    double divisor;      /* B, which keeps each q_l in [0,1]; K in the variant. */
    double gain;         /* Of the final Scale: divisor M^d. */
    double hat_depth;    /* Dh */
    double taylor_depth; /* Dq; 0 in the variant. */
    double rounding;     /* What double precision may add to the error: measured, not proved. */
} rr_holder_design;

rr_holder_design rr_holder_network(int d, double beta, double radius, rr_resolution resolution);

/* Whether beta admits the variant. */
bool rr_variant_applies(double beta);

#endif
