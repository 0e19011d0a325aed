/* Bounds on the log covering number of F(L,N,s) in sup norm, for hidden layers of equal width.
 * Everything is Local. The radius comes as its log, and counts as 1 above 1. The clip is not read:
 * clipping enlarges no cover. */
#ifndef RR_THEORY_ENTROPY_H
#define RR_THEORY_ENTROPY_H

#include "theory/classes.h"

/* (4.15). V itself overflows for ordinary classes. */
double rr_log_v(int inputs, const rr_class *networks);

/* For depth exactly L: H1 of Lemma 4.13, the sharper H2, and the smaller of the two. */
double rr_entropy_printed(int inputs, const rr_class *networks, double log_delta);
double rr_entropy_sharp(int inputs, const rr_class *networks, double log_delta);
double rr_entropy(int inputs, const rr_class *networks, double log_delta);

#endif
