/* The choice of ball and ridge for a maximum-entropy fit, and its error bars. All sizes are those
   of t = z g, where z = beta * scale. */
#include "learn/maxent.h"
#include "learn/blend.h"

#include <cblas.h>
#include <float.h>
#include <math.h>
#include <string.h>

/* From here on tanh(t) rounds to 1. */
static const double saturated = 19;

typedef struct {
    qn_fit fit;
    const qn_learn_options *options;
    qn_learn_report *report;
    size_t m;
    double z;
    double typical;     /* the root mean square of t that the ridge assumes */
    double blend_error; /* 0 unless t is a blend */
    qn_fit_problem problem;
    qn_fit_outcome outcome;
} job;

static double root_mean_square(const double *v, size_t m)
{
    return cblas_dnrm2((int)m, v, 1) / sqrt((double)m);
}

static qn_status solve(job *j, qn_fit_problem problem, qn_error *err)
{
    problem.max_evaluations -= MIN(problem.max_evaluations, j->report->evaluations);
    QN_TRY(qn_solver_run(j->fit.solver, &j->outcome, j->fit.t, &problem, err));
    j->report->evaluations += j->outcome.evaluations;
    j->report->no_such_state |= j->outcome.impossible;
    return QN_OK;
}

/* The paper's ball assumes couplings of size 1. Where they may be larger, a fit on the ball is
   carried on, and is replaced if it then ends inside the widest ball that makes sense. */
static qn_status widen(job *j, qn_fit_problem problem, qn_error *err)
{
    enum { PATIENCE = 400 };
    problem.radius = saturated * sqrt((double)j->m);
    if (problem.radius <= j->problem.radius || j->report->no_such_state)
        return QN_OK;
    problem.stop_if_impossible = true;
    problem.max_evaluations = MIN(problem.max_evaluations, j->report->evaluations + PATIENCE);
    qn_fit_outcome narrow = j->outcome;
    g_autofree double *t = g_memdup2(j->fit.t, j->m * sizeof *t);
    QN_TRY(solve(j, problem, err));
    if (j->outcome.converged && !j->outcome.active) {
        j->problem.radius = problem.radius;
    } else {
        j->outcome = narrow;
        memcpy(j->fit.t, t, j->m * sizeof *t);
    }
    return QN_OK;
}

static qn_status solve_within_constraint(job *j, qn_error *err)
{
    qn_fit_problem problem = j->problem;
    QN_TRY(solve(j, problem, err));
    bool papers_ball = j->options->method == QN_LEARN_MAXENT && qn_has_unit_variance(j->fit.list);
    if (j->outcome.active && j->options->radius == 0 && j->options->box == 0 && !papers_ball)
        return widen(j, problem, err);
    return QN_OK;
}

/* Noise along a direction in which K is small moves t by about error / ridge, so the ridge is near
   error / typical. Where the noise exceeds the signal, Wiener's filter asks for more. */
static void set_ridge(job *j, double share, double signal)
{
    for (size_t a = 0; a < j->m; a++) {
        double error = j->fit.list->errors[a];
        j->fit.ridge[a] = fmax(share, error / signal) * error / j->typical;
    }
}

/* A rough fit with a ridge, from the last one. Sets *move to the root mean square of the change. */
static qn_status refit(job *j, double *move, qn_error *err)
{
    g_autofree double *change = g_memdup2(j->fit.t, j->m * sizeof *change);
    qn_fit_problem problem = j->problem;
    problem.tolerance = j->typical / 50;
    if (j->options->radius == 0)
        problem.radius = INFINITY;
    QN_TRY(solve(j, problem, err));
    cblas_daxpy((int)j->m, -1, j->fit.t, 1, change, 1);
    *move = root_mean_square(change, j->m);
    return QN_OK;
}

/* Whether the couplings are Gaussian and free of the user's constraints, as the blend needs. */
static bool can_blend(const job *j)
{
    return qn_has_unit_variance(j->fit.list) && qn_terms_is_complete(j->fit.list) &&
           j->options->radius == 0 && j->options->box == 0;
}

/* Without a known distribution, the size is that of the data, and then that of the fits. */
static qn_status find_typical(job *j, double signal, qn_error *err)
{
    enum { ROUNDS = 3 };
    double move;
    double size = signal;
    if (can_blend(j))
        QN_TRY(qn_blend_size(&size, &j->fit, j->z, err));
    for (unsigned round = 0; round < ROUNDS && size > 1.2 * j->typical; round++) {
        j->typical = size;
        set_ridge(j, 1, signal);
        QN_TRY(refit(j, &move, err));
        if (!can_blend(j))
            size = root_mean_square(j->fit.t, j->m);
    }
    return QN_OK;
}

/* The exact fit is kept if halving the ridge moves t little, and so does dropping it. */
static qn_status needs_ridge(job *j, double signal, bool *needed, qn_error *err)
{
    const double small_move = 0.1;
    double move;
    set_ridge(j, 0.5, signal);
    QN_TRY(refit(j, &move, err));
    double noise = root_mean_square(j->fit.list->errors, j->m);
    *needed = move > small_move * j->typical || noise > 1.5 * small_move * j->typical;
    if (*needed)
        return QN_OK;

    g_autofree double *t = g_memdup2(j->fit.t, j->m * sizeof *t);
    qn_fit_problem problem = j->problem;
    problem.ridge = NULL;
    problem.tolerance = j->typical / 50;
    problem.stop_if_impossible = true;
    if (j->options->radius == 0 && j->options->box == 0)
        problem.radius = 2 * cblas_dnrm2((int)j->m, t, 1);
    QN_TRY(solve(j, problem, err));
    cblas_daxpy((int)j->m, -1, j->fit.t, 1, t, 1);
    *needed = !j->outcome.converged || root_mean_square(t, j->m) > 2.5 * small_move * j->typical;
    if (*needed)
        cblas_daxpy((int)j->m, 1, t, 1, j->fit.t, 1);
    return QN_OK;
}

/* Sets the ridge, or leaves it at 0. A few couplings tell too little of their typical size. */
static qn_status choose_ridge(job *j, qn_error *err)
{
    enum { FEWEST_TERMS = 6 };
    const qn_terms *data = j->fit.list;
    double noise = pow(root_mean_square(data->errors, j->m), 2);
    double power = pow(root_mean_square(data->values, j->m), 2);
    double signal = sqrt(fmax(power - noise, noise * sqrt(2 / (double)j->m)));
    if (noise == 0 || j->m < FEWEST_TERMS)
        return QN_OK;
    QN_TRY(find_typical(j, signal, err));
    QN_TRY(needs_ridge(j, signal, &j->report->regularised, err));
    if (j->report->regularised)
        set_ridge(j, 0.7, signal);
    else
        memset(j->fit.ridge, 0, j->m * sizeof *j->fit.ridge);
    return QN_OK;
}

static qn_status blend(job *j, qn_error *err)
{
    QN_TRY(qn_blend(&j->fit, &j->blend_error, &j->outcome, j->typical, &j->problem, err));
    j->report->evaluations += j->outcome.evaluations;

    g_autofree double *mu = g_new(double, j->m);
    QN_TRY(qn_gibbs_evaluate(j->fit.model, mu, NULL, j->fit.t, QN_GIBBS_ACCURACY, err));
    cblas_daxpy((int)j->m, -1, j->problem.target, 1, mu, 1);
    j->outcome.residual = fabs(mu[cblas_idamax((int)j->m, mu, 1)]);
    return QN_OK;
}

static qn_status refuse_unconverged(const job *j, qn_error *err)
{
    if (j->outcome.converged)
        return QN_OK;
    if (j->outcome.rounding_limit)
        return qn_fail(err, QN_UNDECIDED,
                       "the data cannot fix the couplings to the tolerance of %.2g: their rounding "
                       "to doubles alone moves the fit by about %.1g or more",
                       j->problem.tolerance / j->z, j->outcome.error / j->z);
    return qn_fail(err, QN_UNDECIDED,
                   "the fit has not converged after %u evaluations: its error is about %.1g or "
                   "more, and the tolerance is %.2g",
                   j->report->evaluations, j->outcome.error / j->z, j->problem.tolerance / j->z);
}

/* A cold state hardly changes as t grows, so a ridge can hide much of t from the formula for the
   errors. How far t moves under a weaker ridge is a floor for them. This spoils the fit. */
static qn_status find_hidden_error(job *j, double *hidden, qn_error *err)
{
    const double weakening = 0.125;
    unsigned evaluations = j->report->evaluations;
    cblas_dscal((int)j->m, weakening, j->fit.ridge, 1);
    QN_TRY(refit(j, hidden, err));
    j->report->evaluations = evaluations;
    return QN_OK;
}

/* The ridge pulls t_a by ridge_a t_a, which for a typical t acts as more noise. No error can exceed
   the width of the ball or box. */
static qn_status set_errors(job *j, qn_terms *couplings, qn_error *err)
{
    couplings->errors = g_new(double, j->m);
    if (j->blend_error > 0) {
        for (size_t a = 0; a < j->m; a++)
            couplings->errors[a] = j->blend_error / j->z;
        return QN_OK;
    }
    g_autofree double *noise = g_new(double, j->m);
    for (size_t a = 0; a < j->m; a++)
        noise[a] = pow(j->fit.list->errors[a], 2) + pow(j->fit.ridge[a] * j->typical, 2);
    j->report->error_samples = qn_fit_samples(&j->fit);
    QN_TRY(
        qn_fit_variances(couplings->errors, NULL, &j->fit, noise, j->report->error_samples, err));
    double hidden = 0;
    if (j->report->regularised)
        QN_TRY(find_hidden_error(j, &hidden, err));
    double width = 2 * fmin(j->problem.radius, j->problem.box);
    for (size_t a = 0; a < j->m; a++)
        couplings->errors[a] = fmin(fmax(sqrt(couplings->errors[a]), hidden), width) / j->z;
    return QN_OK;
}

/* 1e-8 in a coupling, unless the units make that absurdly coarse or fine beside their size. */
static double tolerance(const job *j)
{
    if (j->options->tolerance > 0)
        return j->z * j->options->tolerance;
    double size = root_mean_square(j->fit.list->values, j->m);
    return fmax(CLAMP(1e-8 * j->z, 1e-10 * size, 1e-6 * size), 32 * DBL_EPSILON);
}

static qn_status fit_couplings(job *j, qn_error *err)
{
    const qn_terms *data = j->fit.list;
    const qn_learn_options *options = j->options;
    double radius = options->radius > 0 ? j->z * options->radius
                                        : fmin(2 * j->z, saturated) * sqrt((double)j->m);
    j->problem = (qn_fit_problem){.target = data->values,
                                  .ridge = j->fit.ridge,
                                  .radius = options->box > 0 ? INFINITY : radius,
                                  .box = options->box > 0 ? j->z * options->box : INFINITY,
                                  .tolerance = tolerance(j),
                                  .max_evaluations = options->max_evaluations};
    cblas_daxpy((int)j->m, -1, data->values, 1, j->fit.t, 1);
    if (options->method == QN_LEARN_AUTO && data->errors != NULL)
        QN_TRY(choose_ridge(j, err));
    QN_TRY(j->report->regularised && can_blend(j) ? blend(j, err)
                                                  : solve_within_constraint(j, err));
    QN_TRY(refuse_unconverged(j, err));
    j->report->residual = j->outcome.residual;
    j->report->constraint_active = j->outcome.active;
    return QN_OK;
}

qn_status qn_learn_maxent(qn_terms *couplings, qn_learn_report *report,
                          const qn_terms *expectations, double beta,
                          const qn_learn_options *options, const qn_context *ctx, qn_error *err)
{
    job j = {.options = options,
             .report = report,
             .m = expectations->count,
             .z = beta * expectations->scale};
    qn_status status = qn_fit_init(&j.fit, expectations, ctx, err);
    if (status == QN_OK)
        status = fit_couplings(&j, err);
    if (status == QN_OK) {
        qn_terms_init_like(couplings, expectations, QN_COUPLINGS);
        for (size_t a = 0; a < j.m; a++) {
            double value = j.fit.t[a] / j.z;
            couplings->values[a] =
                options->box > 0 ? CLAMP(value, -options->box, options->box) : value;
        }
        if (expectations->errors != NULL && !options->skip_errors)
            status = set_errors(&j, couplings, err);
    }
    qn_fit_clear(&j.fit);
    return status;
}
