/* The inside of a qn_gibbs. */
#ifndef QUENCH_GIBBS_MODEL_H
#define QUENCH_GIBBS_MODEL_H

#include "gibbs/transform.h"

#include <glib.h>

/* A term's place in the table of correlations, and what gives the sign of a product. */
typedef struct {
    uint32_t key;         /* of T_a T_b: key_a xor key_b */
    uint32_t left, right; /* its sign is that of the parity of left_a & right_b */
    double mean;
} qn_correlated_term;

struct qn_gibbs {
    const qn_context *ctx;
    qn_blocks blocks;
    qn_layout layout;
    qn_transform *transform;
    double *work;
    size_t work_length;
    double *correlations; /* a row for each label, or NULL before the first qn_gibbs_correlate */
    size_t correlations_row;
    qn_correlated_term *correlated;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(qn_gibbs, qn_gibbs_free)

static inline size_t qn_gibbs_block_count(const qn_gibbs *model)
{
    return (size_t)1 << model->blocks.label_bits;
}

/* Makes model->work at least `length` doubles long. Its contents are lost. */
qn_status qn_gibbs_reserve(qn_gibbs *model, size_t length, qn_error *err);

/* Refuses coefficients beta t that are not finite, or whose squares would not be. */
qn_status qn_gibbs_check(const qn_gibbs *model, const double *t, double beta, qn_error *err);

/* One diagonalised block, within the model's work space. */
typedef struct {
    double *hermitian; /* free */
    double *values, *vectors;
    double *spare[2]; /* free dense matrices, if there are vectors */
} qn_eigensystem;

qn_status qn_gibbs_diagonalise(qn_gibbs *model, qn_eigensystem *system, const double *t,
                               size_t block, bool vectors, qn_error *err);

/* The state exp(-beta sum_a t_a T_a) / Z. The caller sets beta and mu. */
typedef struct {
    double beta;
    double *mu;
    double log_z;
    double z; /* so far, in units of exp(log_z) */
} qn_gibbs_state;

/* Fills in `count` states. If block_log_z is not NULL, for one state, sets it for each block, and
   the block's row of model->correlations to the expectations within that block. */
qn_status qn_gibbs_states(qn_gibbs *model, qn_gibbs_state *states, size_t count, const double *t,
                          double accuracy, double *block_log_z, qn_error *err);

#endif
