/* A block as an ordinary matrix, for LAPACK: real, or else complex with two doubles an entry.
   A quaternion takes two rows and two columns. */
#ifndef QUENCH_GIBBS_DENSE_H
#define QUENCH_GIBBS_DENSE_H

#include "gibbs/hermitian.h"

static inline size_t qn_dense_size(const qn_layout *layout)
{
    return layout->field == QN_QUATERNION_BLOCKS ? 2 * layout->size : layout->size;
}

/* Doubles in one column. */
static inline size_t qn_dense_column(const qn_layout *layout)
{
    return layout->planes * layout->size;
}

/* Doubles in a matrix. */
static inline size_t qn_dense_length(const qn_layout *layout)
{
    return qn_dense_size(layout) * qn_dense_column(layout);
}

/* These two write and read the lower triangle only. */
void qn_dense_from_hermitian(const qn_layout *layout, double *dense, const double *a);
void qn_dense_to_hermitian(const qn_layout *layout, double *a, const double *dense);

/* Doubles of work space for qn_dense_diagonalise: with vectors, room for two dense matrices. */
size_t qn_dense_work(const qn_layout *layout, bool vectors);

/* Sets the eigenvalues in increasing order, and replaces `dense` by its eigenvectors if asked. */
qn_status qn_dense_diagonalise(const qn_layout *layout, double *values, double *dense, bool vectors,
                               double *work, qn_error *err);

/* The lower triangle of a a*, for the first `columns` columns of a. */
void qn_dense_gram(const qn_layout *layout, double *gram, const double *a, size_t columns);

/* Replaces the Hermitian `a`, of which it reads the lower triangle, by u* a u, or by u a u* if
   `back`. `spare` is a third matrix. */
void qn_dense_rotate(const qn_layout *layout, double *a, const double *u, bool back, double *spare);

#endif
