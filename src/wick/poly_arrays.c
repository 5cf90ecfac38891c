#include "wick/poly_arrays.h"

#include <glib.h>

fmpq_poly_struct *qn_poly_array_new(size_t count)
{
    fmpq_poly_struct *array = g_new(fmpq_poly_struct, MAX(count, 1));
    for (size_t i = 0; i < count; i++)
        fmpq_poly_init(&array[i]);
    return array;
}

void qn_poly_array_free(fmpq_poly_struct *array, size_t count)
{
    for (size_t i = 0; array != NULL && i < count; i++)
        fmpq_poly_clear(&array[i]);
    g_free(array);
}

void qn_sums_add_polynomial(fmpq *sums, const fmpq_poly_t polynomial)
{
    fmpq_t coefficient;
    fmpq_init(coefficient);
    for (slong i = 0; i < fmpq_poly_length(polynomial); i++) {
        fmpq_poly_get_coeff_fmpq(coefficient, polynomial, i);
        fmpq_add(sums + i, sums + i, coefficient);
    }
    fmpq_clear(coefficient);
}

void qn_sums_get_polynomial(fmpq_poly_t polynomial, const fmpq *sums, slong length)
{
    fmpq_poly_zero(polynomial);
    fmpq_poly_fit_length(polynomial, length);
    _fmpq_vec_get_fmpz_vec_fmpz(polynomial->coeffs, polynomial->den, sums, length);
    _fmpq_poly_set_length(polynomial, length);
    fmpq_poly_canonicalise(polynomial);
}

qn_status qn_sums_require_whole(const qn_job_result *result, qn_error *err)
{
    if (result->shards > 1)
        return qn_fail(err, QN_BAD_INPUT,
                       "shard %lu/%lu is only part of the result: merge them all", result->shard,
                       result->shards);
    return QN_OK;
}
