/* The layers of a random family before any draw: what fills them, and what provably bounds them. */
#ifndef RR_MODEL_STAGES_H
#define RR_MODEL_STAGES_H

#include "model/model.h"

/* A component of bumps is redrawn until its sd on a first block of points is this share of its rms
 * over all draws. That bounds its gain, and so K, for every draw. */
constexpr double RR_ACCEPTED_SD = 0.9;
/* The same for the last component, whose sd is measured on more points. */
constexpr double RR_LEAST_SD = 0.85;

typedef struct {
    bool sum; /* Else bumps. */
    int levels;
    double sd;        /* That its components are scaled to; NaN where the gain is most_gain. */
    double rms;       /* Before the gain, of a component that reads t inputs. */
    double most_gain; /* Of such a component. */
    double radius;
    rr_interval range;
} rr_stage;

/* Needs the class's d, t and beta, and the noise's scale. A component of bumps may read `reads`
 * inputs rather than t. */
rr_stage rr_stage_of(const rr_problem *problem, const rr_facts *facts, int layer, int reads,
                     rr_interval domain);
/* Covers every component of each layer. */
void rr_stages_of(const rr_problem *problem, const rr_facts *facts, rr_stage *stages);

#endif
