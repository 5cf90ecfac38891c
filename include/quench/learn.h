/* Couplings from thermal expectation values: see docs/thermal.md. */
#ifndef QUENCH_LEARN_H
#define QUENCH_LEARN_H

#include <quench/gibbs.h>
#include <quench/series_learn.h>

typedef enum {
    QN_LEARN_AUTO,   /* the best of the others for the size; regularised if the data are noisy */
    QN_LEARN_MAXENT, /* minimises log Z(t) + t . mu: Theorem 1.1 of "Learning SYK Hamiltonians" */
    QN_LEARN_CALIBRATED, /* these three are those of series_learn.h */
    QN_LEARN_RESUMMED,
    QN_LEARN_LINEAR
} qn_learn_method;

/* All zero gives the defaults. Sizes are in the units of the couplings' values.

   The default ball is the paper's, of radius 2 sqrt(m). It bounds QN_LEARN_MAXENT on SYK couplings;
   any other fit leaves it if larger couplings match the data.
   The default tolerance is 1e-8, kept between 1e-10 and 1e-6 of the linear estimate's size. */
typedef struct {
    qn_learn_method method;
    double radius;            /* fit over the ball |g|_2 <= radius; */
    double box;               /* if positive, fit over |g_a| <= box instead */
    double tolerance;         /* largest error that the solver may leave */
    unsigned max_evaluations; /* of the thermal values; default 2000 */
    bool skip_errors;         /* leave out the error bars of a fit, which cost more than it does */
} qn_learn_options;

typedef struct {
    qn_learn_method method; /* the one used: never QN_LEARN_AUTO */
    double noise_error;     /* root mean square of the couplings' errors; 0 without them */
    size_t undetermined;    /* couplings whose error is over half the typical coupling */
    bool fit_abandoned;     /* auto's fit ended on the ball, for data with no errors to weigh */

    /* maxent only */
    unsigned evaluations;
    double residual;        /* largest difference between the data and the fit's expectations */
    bool constraint_active; /* the fit lies on the ball or box, and does not match the data */
    bool no_such_state;     /* and it is proved that no state at all matches them */
    bool regularised;       /* it was drawn towards 0 as far as the errors call for */
    unsigned
        error_samples; /* 0 if the errors come from the whole Hessian, else from so many draws */

    qn_series_report series; /* the other methods only */
} qn_learn_report;

/* The name of a method, and the reverse. */
QN_API const char *qn_learn_method_name(qn_learn_method method);
QN_API qn_status qn_learn_method_parse(qn_learn_method *method, const char *name, qn_error *err);

/* Sets `couplings` (not yet initialised; empty on failure) from expectations at inverse temperature
   beta > 0. If those have errors, so have the couplings. `report` and `options` may be NULL.
   A fit that does not reach the tolerance is never returned: the status is then QN_UNDECIDED.
   maxent takes the terms that qn_thermal takes, and 5 to 200 times its time. */
QN_API qn_status qn_learn(qn_terms *couplings, qn_learn_report *report,
                          const qn_terms *expectations, double beta,
                          const qn_learn_options *options, const qn_context *ctx, qn_error *err);

/* What measurements can tell of given couplings. */
typedef struct {
    double mean_variance; /* of a maxent coupling from one shot a term: divide by the shots */
    double max_variance;
    double
        lambda_min; /* least eigenvalue of the Hessian of log Z in the couplings; NaN if sampled */
    unsigned samples; /* as error_samples above */
} qn_fisher_report;

/* Sets `report` from the diagonal of K^-1 S K^-1 / (beta scale)^2, where S_aa = 1 - <T_a>^2.
   QN_UNDECIDED if K is singular to rounding. Costs as much as the error bars of a fit. */
QN_API qn_status qn_fisher_information(qn_fisher_report *report, const qn_terms *couplings,
                                       double beta, const qn_context *ctx, qn_error *err);

#endif
