/* The maximum-entropy learner, behind qn_learn. */
#ifndef QUENCH_LEARN_MAXENT_H
#define QUENCH_LEARN_MAXENT_H

#include <quench/learn.h>

qn_status qn_learn_check_beta(double beta, qn_error *err);

/* Whether the couplings are in units in which those of SYK have variance 1. */
static inline bool qn_has_unit_variance(const qn_terms *list)
{
    return list->algebra == QN_MAJORANA && list->scale != 1;
}

/* For options that are checked, with max_evaluations filled in. The method
   QN_LEARN_AUTO lets it regularise, and choose the ball. */
qn_status qn_learn_maxent(qn_terms *couplings, qn_learn_report *report,
                          const qn_terms *expectations, double beta,
                          const qn_learn_options *options, const qn_context *ctx, qn_error *err);

#endif
