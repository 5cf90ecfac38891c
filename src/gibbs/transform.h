/* Between the coefficients of Pauli strings and the entries of a block. */
#ifndef QUENCH_GIBBS_TRANSFORM_H
#define QUENCH_GIBBS_TRANSFORM_H

#include "gibbs/hermitian.h"

typedef struct qn_transform qn_transform;

/* Keeps both pointers. */
qn_transform *qn_transform_new(const qn_blocks *blocks, const qn_layout *layout);
void qn_transform_free(qn_transform *transform);

/* Sets `matrix` to the given block of scale sum_a t[a] T_a. */
void qn_transform_build(qn_transform *transform, double *matrix, const double *t, double scale,
                        size_t block);

/* Lists the terms of that sum, values[k] e_unit X^x Z^z[k], by their diagonals unit * size + x.
   Returns where each diagonal starts, and where the last ends. */
const uint32_t *qn_transform_list(const qn_transform *transform, uint16_t *z, double *values,
                                  const double *t, double scale, size_t block);

/* Adds to coefficients[z] that of e_unit X^x Z^z, for one diagonal. */
typedef void (*qn_add_coefficients)(double *coefficients, size_t diagonal, const void *data);

/* Sets `matrix` to the Hermitian part of a sum over all strings. */
void qn_transform_build_all(qn_transform *transform, double *matrix, qn_add_coefficients add,
                            const void *data);

/* Adds `weight` times the normalised trace of matrix T_a, in the given block, to traces[a]. */
void qn_transform_trace(qn_transform *transform, double *traces, const double *matrix, size_t block,
                        double weight);

/* Sets table[(unit * size + x) * size + z] to `weight` times the real normalised trace of
   matrix e_unit X^x Z^z, for every such string. */
void qn_transform_trace_all(qn_transform *transform, double *table, const double *matrix,
                            double weight);

/* The Walsh-Hadamard transform across `size` rows of `width` doubles, a multiple of 4. */
void qn_walsh(double *buffer, size_t size, size_t width);

#endif
