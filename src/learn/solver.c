/* A projected quasi-Newton method: see docs/thermal.md. */
#include "learn/solver.h"
#include "learn/curvature.h"

#include <cblas.h>
#include <float.h>
#include <glib.h>
#include <math.h>
#include <string.h>

enum { RATE_STEPS = 6, BACKTRACKS = 12, VECTORS = 12 };

typedef struct {
    double *t, *mu, *gradient;
    double value;
    double accuracy; /* of mu and value */
} point;

struct qn_solver {
    qn_gibbs *model;
    const qn_context *ctx;
    size_t m;
    double least_value; /* minus the largest entropy: no state's expectations lead below it */
    qn_curvature curvature;
    double covariance_cost; /* of renewing the preconditioner, in evaluations */
    double *anchor;         /* where it was last renewed */
    double anchor_multiplier;
    unsigned age;  /* in evaluations */
    bool outdated; /* by a change of the fixed terms */
    double *ridge; /* the problem's, or zeros */
    double *vectors;

    /* One run. */
    const qn_fit_problem *problem;
    qn_fit_outcome *outcome;
    point here, trial;
    double *step, *descent, *spare, *other;
    bool *fixed;       /* at a face of the box, and pressed against it */
    double multiplier; /* positive if pressed against the ball */
    double precision;  /* of an evaluation, relative to the gradient */
    double finest;     /* the accuracy that the tolerance needs; 0 until known */
    double step_sizes[RATE_STEPS];
    unsigned steps;
    double pace; /* the length of a recent step */
};

qn_status qn_solver_new(qn_solver **solver, qn_gibbs *model, const qn_terms *list,
                        const qn_context *ctx, qn_error *err)
{
    size_t m = list->count;
    *solver = NULL;
    QN_TRY(qn_require_memory((double)((2 * QN_CURVATURE_PAIRS + VECTORS + 4) * m * sizeof(double)),
                             "the solver", err));
    qn_solver *s = *solver = g_new0(qn_solver, 1);
    s->model = model;
    s->ctx = ctx;
    s->m = m;
    s->least_value = -G_LN2 * qn_terms_qubits(list);
    qn_curvature_init(&s->curvature, list);
    s->fixed = g_new0(bool, m);
    s->vectors = g_new0(double, VECTORS *m);
    double **parts[] = {&s->here.t,   &s->here.mu,        &s->here.gradient, &s->trial.t,
                        &s->trial.mu, &s->trial.gradient, &s->step,          &s->descent,
                        &s->spare,    &s->other,          &s->anchor,        &s->ridge};
    for (size_t k = 0; k < G_N_ELEMENTS(parts); k++)
        *parts[k] = s->vectors + k * m;

    /* In flops, with an allowance for the work on each entry. */
    qn_gibbs_shape shape = qn_gibbs_get_shape(model);
    double rows = (double)(shape.size << shape.field);
    double evaluation =
        (double)shape.blocks * rows * (double)shape.size * (8.0 * (double)shape.size + 2000);
    s->covariance_cost = (double)m * (double)m * ((double)m / 3 + 300) / evaluation;
    return QN_OK;
}

void qn_solver_free(qn_solver *solver)
{
    if (solver == NULL)
        return;
    qn_curvature_clear(&solver->curvature);
    g_free(solver->fixed);
    g_free(solver->vectors);
    g_free(solver);
}

static double dot(const qn_solver *s, const double *a, const double *b)
{
    return cblas_ddot((int)s->m, a, 1, b, 1);
}

static double norm(const qn_solver *s, const double *a)
{
    return sqrt(dot(s, a, a));
}

static double largest(const qn_solver *s, const double *a)
{
    return fabs(a[cblas_idamax((int)s->m, a, 1)]);
}

static void subtract(const qn_solver *s, double *difference, const double *a, const double *b)
{
    for (size_t i = 0; i < s->m; i++)
        difference[i] = a[i] - b[i];
}

static qn_status evaluate(qn_solver *s, point *p, double accuracy, bool correlate, qn_error *err)
{
    double log_z;
    QN_TRY((correlate ? qn_gibbs_correlate : qn_gibbs_evaluate)(s->model, p->mu, &log_z, p->t,
                                                                accuracy, err));
    s->outcome->evaluations++;
    s->age++;
    p->value = log_z + dot(s, p->t, s->problem->target);
    p->accuracy = accuracy + 64 * DBL_EPSILON * (1 + fabs(log_z));
    if (p->value < s->least_value - 10 * p->accuracy)
        s->outcome->impossible = true;
    for (size_t a = 0; a < s->m; a++) {
        p->value += s->ridge[a] * p->t[a] * p->t[a] / 2;
        p->gradient[a] = s->problem->target[a] - p->mu[a] + s->ridge[a] * p->t[a];
    }
    return QN_OK;
}

/* Evaluations are only as accurate as the size of the gradient calls for. */
static double accuracy_needed(const qn_solver *s)
{
    double accuracy = fmin(1e-3, s->precision * norm(s, s->descent) / sqrt((double)s->m));
    return s->finest > 0 ? fmin(accuracy, s->finest) : accuracy;
}

static void project(const qn_solver *s, double *t)
{
    const qn_fit_problem *problem = s->problem;
    double length = norm(s, t);
    if (length > problem->radius || s->multiplier > 0)
        cblas_dscal((int)s->m, problem->radius / length, t, 1);
    for (size_t a = 0; isfinite(problem->box) && a < s->m; a++)
        t[a] = CLAMP(t[a], -problem->box, problem->box);
}

/* Finds which constraints hold the point back, and what they leave of the downhill direction. */
static void find_constraints(qn_solver *s)
{
    const point *p = &s->here;
    double length = norm(s, p->t);
    bool on_ball = length >= s->problem->radius * (1 - 1e-12);
    s->multiplier = on_ball ? fmax(0, -dot(s, p->gradient, p->t) / (length * length)) : 0;
    s->outcome->active = s->multiplier > 0;
    for (size_t a = 0; a < s->m; a++) {
        bool fixed = fabs(p->t[a]) >= s->problem->box && p->gradient[a] * p->t[a] < 0;
        if (fixed != s->fixed[a]) {
            qn_curvature_forget(&s->curvature);
            s->outdated = true;
        }
        s->fixed[a] = fixed;
        s->outcome->active |= fixed;
        s->descent[a] = fixed ? 0 : -p->gradient[a] - s->multiplier * p->t[a];
    }
}

qn_status qn_solver_invert(qn_solver *solver, double *v, qn_error *err)
{
    QN_TRY(qn_curvature_invert(&solver->curvature, v, solver->multiplier, err));
    for (size_t a = 0; a < solver->m; a++)
        v[a] = solver->fixed[a] ? 0 : v[a];
    return QN_OK;
}

/* The quasi-Newton step; on the ball, the best one at right angles to t. */
static qn_status find_step(qn_solver *s, qn_error *err)
{
    memcpy(s->step, s->descent, s->m * sizeof *s->step);
    QN_TRY(qn_solver_invert(s, s->step, err));
    if (s->multiplier == 0)
        return QN_OK;
    memcpy(s->spare, s->here.t, s->m * sizeof *s->spare);
    QN_TRY(qn_solver_invert(s, s->spare, err));
    cblas_daxpy((int)s->m, -dot(s, s->here.t, s->step) / dot(s, s->here.t, s->spare), s->spare, 1,
                s->step, 1);
    return QN_OK;
}

/* How far the state has moved since the preconditioner was made: about the spread of the change in
   the logarithms of its weights. */
static double drift(const qn_solver *s)
{
    subtract(s, s->spare, s->here.t, s->anchor);
    double small = 1e-300;
    double multipliers = fabs(log((s->multiplier + small) / (s->anchor_multiplier + small)));
    return norm(s, s->spare) + (s->curvature.preconditioner.factor != NULL) * fmin(multipliers, 2) +
           s->outdated;
}

static bool can_afford_covariance(const qn_solver *s)
{
    return s->covariance_cost <= 4 * (s->age + 10.0) &&
           qn_preconditioner_covariance_fits(&s->curvature.preconditioner);
}

/* The covariance is renewed once the state has drifted from it. A costly one is allowed more drift,
   and waits until the steps have slowed, as it would be out of date at once. */
static bool renewal_pays(const qn_solver *s, bool finishing)
{
    enum { LONGEST_WAIT = 25 };
    const double largest_drift = 3;
    const qn_preconditioner *p = &s->curvature.preconditioner;
    double moved = drift(s);
    double allowed = fmin(largest_drift, 0.3 * sqrt(s->covariance_cost));
    bool series_serves =
        p->factor == NULL && p->mean != NULL && s->age < LONGEST_WAIT + s->covariance_cost / 2;
    if (moved <= (series_serves ? largest_drift : allowed))
        return false;
    bool settled = s->pace * fmin(s->covariance_cost, LONGEST_WAIT) <= moved;
    return (finishing || settled || s->age >= LONGEST_WAIT) && can_afford_covariance(s);
}

static qn_status renew(qn_solver *s, qn_error *err)
{
    QN_TRY(evaluate(s, &s->here, fmin(accuracy_needed(s), 1e-5), true, err));
    find_constraints(s);
    for (size_t a = 0; a < s->m; a++)
        s->spare[a] = s->ridge[a] + s->multiplier;
    QN_TRY(qn_preconditioner_use_covariance(&s->curvature.preconditioner, s->model, s->spare,
                                            s->fixed, err));
    qn_curvature_forget(&s->curvature);
    memcpy(s->anchor, s->here.t, s->m * sizeof *s->anchor);
    s->anchor_multiplier = s->multiplier;
    s->curvature.scale = fmax(1, s->curvature.scale);
    s->age = 0;
    s->outdated = false;
    return QN_OK;
}

/* Gives the curvature the move to the trial point, which it leaves in s->spare, and returns the
   slope of the Lagrangian along that move at both ends. */
static void learn_from_trial(qn_solver *s, double slopes[2])
{
    double *move = s->spare;
    double *change = s->other;
    subtract(s, move, s->trial.t, s->here.t);
    for (size_t a = 0; a < s->m; a++)
        change[a] = s->fixed[a] ? 0 : s->trial.gradient[a] - s->here.gradient[a];
    slopes[0] = -dot(s, move, s->descent);
    slopes[1] = slopes[0] + dot(s, move, change) + s->multiplier * dot(s, move, move);
    qn_curvature_add(&s->curvature, move, change);
}

/* Near the minimum the values are lost in their errors, and the slopes decide. */
static bool is_lower(const qn_solver *s, const double slopes[2])
{
    double gain = s->here.value - s->trial.value;
    double doubt = 2 * (s->here.accuracy + s->trial.accuracy);
    return slopes[0] < 0 && (gain > doubt || (gain >= -doubt && slopes[1] <= -0.9 * slopes[0]));
}

/* Where the minimum lay along a step, in units of the move tried, tells whether the preconditioner
   is too bold or too timid. The covariance bounds the Hessian, so it is never too bold. */
static void rescale(qn_solver *s, double fraction, double best)
{
    qn_curvature *c = &s->curvature;
    if (best > 0 && (fraction == 1 || best < 1))
        c->scale *= sqrt(CLAMP(best * fraction, 0.25, 2));
    c->scale = fmax(c->scale, c->preconditioner.factor != NULL ? 0.7 : 0.05);
}

static qn_status search_line(qn_solver *s, bool *moved, qn_error *err)
{
    double fraction = fmin(1, fmax(1, norm(s, s->here.t)) / 2 / norm(s, s->step));
    *moved = false;
    for (unsigned k = 0; k < BACKTRACKS && !*moved; k++) {
        double slopes[2];
        for (size_t a = 0; a < s->m; a++)
            s->trial.t[a] = s->here.t[a] + fraction * s->step[a];
        project(s, s->trial.t);
        QN_TRY(evaluate(s, &s->trial, accuracy_needed(s), false, err));
        learn_from_trial(s, slopes);
        *moved = is_lower(s, slopes);
        double best = slopes[0] / (slopes[0] - slopes[1]);
        rescale(s, fraction, best);
        fraction *= best > 0.1 ? fmin(best, 0.5) : 0.1;
    }
    if (*moved) {
        s->pace = fmax(s->pace / 2, norm(s, s->spare));
        point left = s->here;
        s->here = s->trial;
        s->trial = left;
    }
    return QN_OK;
}

/* The steps to come add up to about step / (1 - rate). */
static double distance_left(const qn_solver *s)
{
    double size = largest(s, s->step);
    unsigned back = MIN(s->steps, RATE_STEPS);
    double rate = 0;
    if (back > 0 && size > 0)
        rate = pow(size / s->step_sizes[(s->steps - back) % RATE_STEPS], 1.0 / back);
    return 2 * size / (1 - fmin(rate, 0.9));
}

/* The factor by which independent errors in the expectations grow in t. */
static qn_status find_growth(qn_solver *s, double *growth, qn_error *err)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t a = 0; a < s->m; a++)
        s->spare[a] = s->fixed[a] ? 0 : g_rand_boolean(random) ? 1 : -1;
    QN_TRY(qn_solver_invert(s, s->spare, err));
    *growth = fmax(1, largest(s, s->spare));
    return QN_OK;
}

/* A small step shows convergence only if the preconditioner is current, and the gradient is
   accurate enough for the conditioning. Sets *done, or else mends whichever of those was lacking.
 */
static qn_status confirm(qn_solver *s, bool *done, qn_error *err)
{
    if (renewal_pays(s, true))
        return renew(s, err);
    double growth;
    QN_TRY(find_growth(s, &growth, err));
    double rounding = growth * DBL_EPSILON / 2;
    double needed = s->problem->tolerance / growth;
    if (fmax(rounding, s->outcome->error) > s->problem->tolerance) {
        s->outcome->error = fmax(rounding, s->outcome->error);
        s->outcome->rounding_limit = *done = true;
    } else if (s->here.accuracy <= needed || (s->finest > 0 && s->finest <= needed)) {
        s->outcome->converged = *done = true;
    } else {
        s->finest = needed / 2;
        return evaluate(s, &s->here, s->finest, false, err);
    }
    return QN_OK;
}

/* No step led down. The gradient may have been too coarse, or the curvature wrong; if neither, the
   gradient is down to its rounding. */
static qn_status recover(qn_solver *s, bool *done, qn_error *err)
{
    if (s->precision == 0) {
        s->outcome->rounding_limit = *done = true;
        return QN_OK;
    }
    s->precision = s->precision > 1e-6 ? s->precision * 1e-3 : 0;
    qn_curvature_forget(&s->curvature);
    s->curvature.scale = 1;
    if (can_afford_covariance(s))
        return renew(s, err);
    return evaluate(s, &s->here, accuracy_needed(s), false, err);
}

/* A long run looks, now and then, whether rounding will keep it from ever finishing. */
static qn_status give_up_if_hopeless(qn_solver *s, bool *done, qn_error *err)
{
    enum { INTERVAL = 150 };
    if (s->steps % INTERVAL != 0)
        return QN_OK;
    double growth;
    QN_TRY(find_growth(s, &growth, err));
    if (growth * DBL_EPSILON > 100 * s->problem->tolerance) {
        s->outcome->error = growth * DBL_EPSILON / 2;
        s->outcome->rounding_limit = *done = true;
    }
    return QN_OK;
}

static qn_status iterate(qn_solver *s, bool *done, qn_error *err)
{
    find_constraints(s);
    if (renewal_pays(s, false))
        QN_TRY(renew(s, err));
    QN_TRY(find_step(s, err));
    s->outcome->error = distance_left(s);
    if (s->outcome->error <= s->problem->tolerance || largest(s, s->descent) <= 8 * DBL_EPSILON)
        return confirm(s, done, err);

    s->step_sizes[s->steps++ % RATE_STEPS] = largest(s, s->step);
    double digits = fmax(1, -log(s->problem->tolerance));
    qn_progress(s->ctx, "fit", CLAMP(-log(s->outcome->error), 0, digits), digits);
    bool moved;
    QN_TRY(search_line(s, &moved, err));
    return moved ? give_up_if_hopeless(s, done, err) : recover(s, done, err);
}

static void begin(qn_solver *s, qn_fit_outcome *outcome, const double *t,
                  const qn_fit_problem *problem)
{
    *outcome = (qn_fit_outcome){.error = INFINITY};
    s->problem = problem;
    s->outcome = outcome;
    s->multiplier = s->finest = 0;
    s->precision = 0.3;
    s->steps = 0;
    s->pace = 0;
    for (size_t a = 0; a < s->m; a++) {
        double ridge = problem->ridge != NULL ? problem->ridge[a] : 0;
        if (ridge != s->ridge[a])
            qn_curvature_forget(&s->curvature);
        s->ridge[a] = ridge;
        s->here.t[a] = t[a];
        s->descent[a] = problem->target[a] - (s->age > 0 ? s->here.mu[a] : 0);
    }
    project(s, s->here.t);
}

qn_status qn_solver_run(qn_solver *solver, qn_fit_outcome *outcome, double *t,
                        const qn_fit_problem *problem, qn_error *err)
{
    qn_solver *s = solver;
    qn_preconditioner *preconditioner = &s->curvature.preconditioner;
    begin(s, outcome, t, problem);
    QN_TRY(evaluate(s, &s->here, accuracy_needed(s), false, err));
    if (preconditioner->mean == NULL)
        qn_preconditioner_use_series(preconditioner, problem->target);

    bool done = false;
    while (!done && outcome->evaluations < problem->max_evaluations &&
           !(outcome->impossible && problem->stop_if_impossible))
        QN_TRY(iterate(s, &done, err));

    subtract(s, s->spare, problem->target, s->here.mu);
    outcome->residual = largest(s, s->spare);
    for (size_t a = 0; a < s->m; a++)
        t[a] = s->here.t[a] + (outcome->converged ? s->step[a] : 0);
    project(s, t);
    return QN_OK;
}
