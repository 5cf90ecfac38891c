/* The entry to all learners, and the choice among them. */
#include "learn/maxent.h"

#include <cblas.h>
#include <glib.h>
#include <math.h>

static const char *const names[] = {"auto", "maxent", "calibrated", "resummed", "linear"};

/* Past this many sites a fit takes minutes, and the resummed series milliseconds. */
enum { LARGEST_AUTOMATIC_FIT = 24 };

const char *qn_learn_method_name(qn_learn_method method)
{
    return names[method];
}

qn_status qn_learn_method_parse(qn_learn_method *method, const char *name, qn_error *err)
{
    for (unsigned k = 0; k < G_N_ELEMENTS(names); k++) {
        if (g_str_equal(name, names[k])) {
            *method = (qn_learn_method)k;
            return QN_OK;
        }
    }
    return qn_fail(err, QN_BAD_INPUT,
                   "unknown method '%s': use auto, maxent, calibrated, resummed or linear", name);
}

qn_status qn_learn_check_beta(double beta, qn_error *err)
{
    if (!(beta > 0))
        return qn_fail(err, QN_BAD_INPUT, "beta = %g: learning needs beta > 0", beta);
    if (beta < 1e-30 || beta > 1e30)
        return qn_fail(err, QN_LIMIT, "beta = %g: the learners take 1e-30 to 1e30", beta);
    return QN_OK;
}

static qn_status check_data(const qn_terms *data, qn_error *err)
{
    if (data->kind != QN_EXPECTATIONS)
        return qn_fail(err, QN_BAD_INPUT, "a learner needs expectations, not couplings");
    for (size_t a = 0; a < data->count; a++) {
        if (!(fabs(data->values[a]) <= 1))
            return qn_fail(err, QN_BAD_INPUT, "the expectation %g is outside [-1, 1]",
                           data->values[a]);
        if (data->errors != NULL && !(data->errors[a] >= 0 && isfinite(data->errors[a])))
            return qn_fail(err, QN_BAD_INPUT, "%g is not a standard error", data->errors[a]);
    }
    return QN_OK;
}

static qn_status settle_options(qn_learn_options *options, qn_error *err)
{
    if (!(options->radius >= 0 && options->box >= 0 && options->tolerance >= 0))
        return qn_fail(err, QN_BAD_INPUT, "the radius, box and tolerance must be positive");
    if (options->radius > 0 && options->box > 0)
        return qn_fail(err, QN_BAD_INPUT, "a fit has a ball or a box, not both");
    if ((options->radius > 0 || options->box > 0) && options->method > QN_LEARN_MAXENT)
        return qn_fail(err, QN_BAD_INPUT, "the %s learner takes no ball or box",
                       names[options->method]);
    if (options->max_evaluations == 0)
        options->max_evaluations = 2000;
    return QN_OK;
}

static qn_learn_method choose(const qn_terms *data, const qn_learn_options *options)
{
    if (options->method != QN_LEARN_AUTO)
        return options->method;
    if (options->radius > 0 || options->box > 0)
        return QN_LEARN_MAXENT;
    /* The second order is then below the rounding of a fit. */
    if (data->errors == NULL && cblas_dnrm2((int)data->count, data->values, 1) < 1e-8)
        return QN_LEARN_LINEAR;
    if (data->n > LARGEST_AUTOMATIC_FIT &&
        qn_series_applies(QN_SERIES_RESUMMED, data, NULL) == QN_OK)
        return QN_LEARN_RESUMMED;
    return qn_terms_qubits(data) <= QN_GIBBS_MAX_QUBITS ? QN_LEARN_MAXENT : QN_LEARN_LINEAR;
}

static void judge_errors(qn_learn_report *report, const qn_terms *couplings)
{
    double m = (double)couplings->count;
    double power = 0;
    double noise = 0;
    for (size_t a = 0; a < couplings->count; a++) {
        power += couplings->values[a] * couplings->values[a] / m;
        noise += couplings->errors[a] * couplings->errors[a] / m;
    }
    /* Noise swells a fit, so the size of SYK couplings is not taken from it beyond their own. */
    double typical = fmin(sqrt(power), report->constraint_active ? 1 : INFINITY);
    report->noise_error = sqrt(noise);
    for (size_t a = 0; a < couplings->count; a++)
        report->undetermined += couplings->errors[a] > typical / 2;
}

/* SYK data that no couplings give are noisy. Without their errors a fit cannot be regularised, and
   on the ball it is about twice as far from the truth as the linear estimate. */
static bool fit_amplifies_unknown_noise(const qn_learn_report *found, const qn_terms *data,
                                        const qn_learn_options *options)
{
    return options->method == QN_LEARN_AUTO && options->radius == 0 && options->box == 0 &&
           found->constraint_active && data->errors == NULL && qn_has_unit_variance(data);
}

qn_status qn_learn(qn_terms *couplings, qn_learn_report *report, const qn_terms *expectations,
                   double beta, const qn_learn_options *options, const qn_context *ctx,
                   qn_error *err)
{
    static const qn_series_method series[] = {[QN_LEARN_CALIBRATED] = QN_SERIES_CALIBRATED,
                                              [QN_LEARN_RESUMMED] = QN_SERIES_RESUMMED,
                                              [QN_LEARN_LINEAR] = QN_SERIES_LINEAR};
    *couplings = (qn_terms){0};
    qn_learn_options settled = options != NULL ? *options : (qn_learn_options){0};
    QN_TRY(settle_options(&settled, err));
    QN_TRY(qn_learn_check_beta(beta, err));
    QN_TRY(check_data(expectations, err));

    qn_learn_report found = {.method = choose(expectations, &settled)};
    qn_status status =
        found.method == QN_LEARN_MAXENT
            ? qn_learn_maxent(couplings, &found, expectations, beta, &settled, ctx, err)
            : qn_learn_series(couplings, &found.series, series[found.method], expectations, beta,
                              ctx, err);
    if (status == QN_OK && fit_amplifies_unknown_noise(&found, expectations, &settled)) {
        qn_terms_clear(couplings);
        found = (qn_learn_report){.method = QN_LEARN_LINEAR, .fit_abandoned = true};
        status = qn_learn_series(couplings, &found.series, QN_SERIES_LINEAR, expectations, beta,
                                 ctx, err);
    }
    if (status != QN_OK) {
        qn_terms_clear(couplings);
        return status;
    }
    if (couplings->errors != NULL)
        judge_errors(&found, couplings);
    if (report != NULL)
        *report = found;
    return QN_OK;
}
