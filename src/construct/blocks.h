/* The building blocks of Theorem 4.5. Inputs lie in [0,1]; `precision` is m >= 1 and `cells` is
 * M >= 1. Local; the caller has checked that the size is affordable, and frees the result. */
#ifndef RR_CONSTRUCT_BLOCKS_H
#define RR_CONSTRUCT_BLOCKS_H

#include "construct/monomials.h"
#include "network/network.h"

/* Lemma 4.8: C_m, the broken line through u (1 - u). */
rr_network rr_block_parabola(int precision);
/* Lemma 4.9: Mult_m(x,y). */
rr_network rr_block_mult(int precision);
/* Lemma 4.10: Mult^r_m. One factor gives the empty block, of depth 0. */
rr_network rr_block_product(int factors, int precision);
/* Lemma 4.10: Mon. Output i is monomial i + 1 of a list of degree >= 1; degree 1 gives the empty
 * block. */
rr_network rr_block_monomials(const rr_monomials *list, int precision);
/* (4.11): Hat. Output l belongs to node l of rr_grid_node. */
rr_network rr_block_hats(int inputs, int cells, int precision);

/* (M + 1)^d. */
size_t rr_grid_nodes(int inputs, int cells);
/* The coordinates of a node; the first changes fastest. */
void rr_grid_node(int inputs, int cells, size_t node, double *x);

#endif
