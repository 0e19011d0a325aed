/* The laws of the inputs. Rows are in cube coordinates. */
#ifndef RR_MODEL_DESIGN_H
#define RR_MODEL_DESIGN_H

#include "model/checker.h"

/* Needs facts->inputs. Fills the design's facts, and folds it into facts->key. */
rr_status rr_design_check(const rr_checker *c);

/* Sets row[j] for the `count` increasing columns j, and may set others of the d. */
void rr_design_draw(const rr_design *design, uint64_t key, uint64_t index, const int *columns,
                    int count, double *row);

/* Sets a formula's point, in the design's coordinates, from x[j * stride] in the cube's. */
void rr_design_place(const rr_design *design, const double *x, size_t stride, rr_formula *formula);

/* Points that test a formula: draws from the design, then its faces and corners, where formulas
 * fail most. They keep clear of the boundary itself, which is never drawn. */
enum { RR_PROBES = 512 };
void rr_design_probe(const rr_design *design, int index, const int *columns, int count,
                     double *row);

#endif
