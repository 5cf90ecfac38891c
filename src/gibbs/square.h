/* The square of a sum of strings from the products of its terms, pair by pair. */
#ifndef QUENCH_GIBBS_SQUARE_H
#define QUENCH_GIBBS_SQUARE_H

#include "gibbs/transform.h"

/* Whether that is quicker than a product of matrices. */
bool qn_square_by_terms_pays(const qn_blocks *blocks, const qn_layout *layout);

/* Sets `matrix` to the square of the traceless part of the given block of scale sum_a t[a] T_a. */
void qn_square_by_terms(qn_transform *transform, double *matrix, const qn_blocks *blocks,
                        const double *t, double scale, size_t block);

#endif
