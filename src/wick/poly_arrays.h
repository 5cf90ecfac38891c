/* Polynomials in n, in arrays and among the sums of a job. */
#ifndef QUENCH_WICK_POLY_ARRAYS_H
#define QUENCH_WICK_POLY_ARRAYS_H

#include <quench/job.h>

/* Zeros at first. Freeing NULL does nothing. */
fmpq_poly_struct *qn_poly_array_new(size_t count);
void qn_poly_array_free(fmpq_poly_struct *array, size_t count);

/* A run of sums holds the coefficients of 1, n, n^2, ... */
void qn_sums_add_polynomial(fmpq *sums, const fmpq_poly_t polynomial);
void qn_sums_get_polynomial(fmpq_poly_t polynomial, const fmpq *sums, slong length);

/* Refuses the result of one shard among several. */
qn_status qn_sums_require_whole(const qn_job_result *result, qn_error *err);

#endif
