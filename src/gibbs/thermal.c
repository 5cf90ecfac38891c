/* Thermal values and the spectrum of a list of couplings. */
#include "gibbs/dense.h"
#include "gibbs/model.h"

#include <cblas.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>

static qn_status check_couplings(const qn_terms *couplings, qn_error *err)
{
    if (couplings->kind != QN_COUPLINGS)
        return qn_fail(err, QN_BAD_INPUT, "these are expectations, where couplings are needed");
    if (!isfinite(couplings->constant))
        return qn_fail(err, QN_BAD_INPUT, "the constant term is not finite");
    return QN_OK;
}

/* The coefficients of H without its constant. */
static double *coefficients(const qn_terms *couplings)
{
    double *h = g_new(double, couplings->count);
    for (size_t a = 0; a < couplings->count; a++)
        h[a] = couplings->scale * couplings->values[a];
    return h;
}

static qn_thermal_summary summarise(const qn_gibbs_state *state, const qn_terms *couplings,
                                    const double *h)
{
    double qubits = couplings->algebra == QN_MAJORANA ? couplings->n / 2.0 : couplings->n;
    double energy = cblas_ddot((int)couplings->count, h, 1, state->mu, 1);
    return (qn_thermal_summary){state->log_z - state->beta * couplings->constant,
                                energy + couplings->constant,
                                fmax(0, state->log_z + state->beta * energy + qubits * G_LN2)};
}

qn_status qn_thermal(double *values, qn_thermal_summary *summaries, const qn_terms *couplings,
                     const double *betas, size_t count, const qn_context *ctx, qn_error *err)
{
    QN_TRY(check_couplings(couplings, err));
    for (size_t k = 0; k < count; k++) {
        if (!(betas[k] >= 0 && isfinite(betas[k])))
            return qn_fail(err, QN_BAD_INPUT, "beta = %g: it must be finite and not negative",
                           betas[k]);
    }
    g_autoptr(qn_gibbs) model = NULL;
    QN_TRY(qn_gibbs_new(&model, couplings, ctx, err));

    size_t m = couplings->count;
    g_autofree double *unwanted = NULL;
    if (values == NULL) {
        QN_TRY(qn_require_memory((double)count * (double)m * sizeof(double), "the values", err));
        values = unwanted = g_new(double, count *m + 1);
    }
    g_autofree double *h = coefficients(couplings);
    g_autofree qn_gibbs_state *states = g_new(qn_gibbs_state, count);
    for (size_t k = 0; k < count; k++)
        states[k] = (qn_gibbs_state){.beta = betas[k], .mu = values + k * m};
    QN_TRY(qn_gibbs_states(model, states, count, h, QN_GIBBS_ACCURACY, NULL, err));
    for (size_t k = 0; summaries != NULL && k < count; k++)
        summaries[k] = summarise(&states[k], couplings, h);
    return QN_OK;
}

qn_status qn_thermal_terms(qn_terms *expectations, qn_thermal_summary *summary,
                           const qn_terms *couplings, double beta, const qn_context *ctx,
                           qn_error *err)
{
    qn_terms_init_like(expectations, couplings, QN_EXPECTATIONS);
    expectations->beta = beta;
    qn_status status = qn_thermal(expectations->values, summary, couplings, &beta, 1, ctx, err);
    if (status != QN_OK)
        qn_terms_clear(expectations);
    return status;
}

qn_status qn_spectrum(double **energies, size_t *count, const qn_terms *couplings,
                      const qn_context *ctx, qn_error *err)
{
    QN_TRY(check_couplings(couplings, err));
    g_autoptr(qn_gibbs) model = NULL;
    QN_TRY(qn_gibbs_new(&model, couplings, ctx, err));
    g_autofree double *h = coefficients(couplings);
    QN_TRY(qn_gibbs_check(model, h, 1, err));

    size_t total =
        (size_t)1 << (couplings->algebra == QN_MAJORANA ? couplings->n / 2 : couplings->n);
    size_t per_block = total / qn_gibbs_block_count(model);
    size_t copies = per_block / qn_dense_size(&model->layout);
    g_autofree double *all = g_new(double, total);
    for (size_t b = 0; b < qn_gibbs_block_count(model); b++) {
        qn_eigensystem system;
        qn_progress(ctx, "spectrum", (double)b, (double)qn_gibbs_block_count(model));
        QN_TRY(qn_gibbs_diagonalise(model, &system, h, b, false, err));
        for (size_t i = 0; i < per_block; i++)
            all[b * per_block + i] = couplings->constant + system.values[i / copies];
    }
    gsl_sort(all, 1, total);
    *energies = g_steal_pointer(&all);
    *count = total;
    return QN_OK;
}
