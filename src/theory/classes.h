/* The two kinds of class that the theory relates: of regression functions and of networks. */
#ifndef RR_THEORY_CLASSES_H
#define RR_THEORY_CLASSES_H

enum { RR_MAX_LAYERS = 16, RR_MAX_BETA = 1000000 };

/* G(q,d,t,beta,K) of (4.18), with q = layers - 1. No class is declared when layers is 0. */
typedef struct {
    int layers;
    int d[RR_MAX_LAYERS], t[RR_MAX_LAYERS];
    double beta[RR_MAX_LAYERS];
    double radius; /* K; NaN when unknown. */
} rr_composition;

/* F(L,N,s,F) of Definition 4.1, as limits. The counts are doubles since they can pass 2^63. */
typedef struct {
    double depth;    /* L: affine maps. */
    double width;    /* N: neurons of each hidden layer. */
    double sparsity; /* s: non-zero parameters, biases included. */
    double clip;     /* F; NaN when it is to come from the sample. */
} rr_class;

#endif
