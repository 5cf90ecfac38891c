/* The value of a Jack polynomial at a point: the choice of method. */
#include "cells.h"
#include "surd.h"

#include <quench/jack_value.h>

typedef struct {
    qn_partition kappa;
    const qn_jack_options *options;
    qn_point *point;
    slong digits;
    const qn_context *ctx;
    const fmpq *scale; /* from P to the normalisation asked for */
} request;

static qn_status by_symmetric_functions(qn_complex *value, const request *r, qn_error *err)
{
    g_auto(qn_surd_field) field;
    qn_surd_field_init(&field);
    if (!qn_surd_adjoin_point(&field, r->point))
        return qn_fail(err, QN_LIMIT,
                       "with alpha symbolic, the parts of a point must be rational or quadratic, "
                       "with at most five independent roots; give alpha a value");
    qn_surd_point x;
    QN_TRY(qn_surd_point_init(&x, &field, r->point, qn_partition_size(r->kappa), err));
    if (!r->options->alpha)
        return qn_jack_surd_value_in_alpha(value, &field, r->kappa, r->options, &x, r->ctx, err);
    fmpq *exact = qn_surd_new(&field, 1);
    QN_TRY(qn_jack_surd_value(exact, &field, r->kappa, r->options, &x, r->ctx, err));
    return qn_surd_number(value, &field, exact, r->digits, err);
}

static qn_status enclose(acb_ptr value, slong prec, void *data, qn_error *err)
{
    const request *r = data;
    slong n = r->point->n;
    acb_ptr x = _acb_vec_init(n);
    for (slong i = 0; i < n; i++)
        qqbar_get_acb(x + i, r->point->values + i, prec);
    qn_status status = qn_jack_p_value(value, r->kappa, r->options->alpha, x, n, prec, r->ctx, err);
    acb_mul_fmpz(value, value, fmpq_numref(r->scale), prec);
    acb_div_fmpz(value, value, fmpq_denref(r->scale), prec);
    _acb_vec_clear(x, n);
    return status;
}

static qn_status by_branching(qn_complex *value, request r, qn_error *err)
{
    qn_point_diagonalize(r.point);
    g_auto(qn_surd_field) gaussian;
    qn_surd_field_init(&gaussian);
    fmpq *scale = qn_surd_new(&gaussian, 1), *exact = qn_surd_new(&gaussian, 1);
    qn_jack_scale_from_p(scale, r.kappa, r.options->alpha, r.options->normalization);
    r.scale = scale;
    qn_complex_clear(value);
    if (!qn_spectrum_is_rational(r.point->values, r.point->n))
        return qn_certify_complex(value, 1, enclose, &r, r.digits, err);
    QN_TRY(qn_jack_p_value_exact(exact, exact + 1, r.kappa, r.options->alpha, r.point->values,
                                 r.point->n, r.ctx, err));
    qn_surd_scale(&gaussian, exact, scale);
    return qn_surd_number(value, &gaussian, exact, r.digits, err);
}

/* Branching costs by the partitions inside kappa, and power sums by all those of its degree. */
qn_status qn_jack_at(qn_complex *value, qn_partition kappa, const qn_jack_options *options,
                     qn_point *point, slong digits, const qn_context *ctx, qn_error *err)
{
    QN_TRY(qn_jack_check_alpha(options->alpha, err));
    request r = {kappa, options, point, digits, ctx, NULL};
    bool branch_first = options->alpha && !fmpq_is_one(options->alpha) && !point->is_matrix &&
                        qn_spectrum_is_rational(point->values, point->n);
    qn_status status = branch_first ? by_branching(value, r, err) : QN_LIMIT;
    qn_error unused; /* the first refusal is the one to report */
    if (status == QN_LIMIT)
        status = by_symmetric_functions(value, &r, branch_first ? &unused : err);
    if (status == QN_LIMIT && options->alpha && !branch_first)
        status = by_branching(value, r, err);
    return status;
}
