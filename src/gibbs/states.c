/* Thermal states block by block, by a polynomial or by diagonalisation, whichever is cheaper. */
#include "gibbs/dense.h"
#include "gibbs/exponential.h"
#include "gibbs/model.h"
#include "gibbs/square.h"

#include <cblas.h>
#include <math.h>

/* Diagonalising a block, and then forming one state from it, in Hermitian products, by field. */
static const double cost_of_eigenvectors[] = {8, 10, 26};
static const double cost_of_state[] = {1.2, 1.5, 4};

/* Each squaring doubles the rounding error of a polynomial. */
static const double largest_radius = 300;
static const double finest_accuracy = 1e-15;

static bool polynomial_is_better(const qn_gibbs *model, const qn_gibbs_state *states, size_t count,
                                 const double *t, double accuracy)
{
    const qn_layout *layout = &model->layout;
    if (layout->size < QN_HERMITIAN_MIN_SIZE || accuracy < finest_accuracy)
        return false;
    /* A guess from the standard deviation of the spectrum; it decides only the cost. */
    double radius = 2.2 * cblas_dnrm2((int)model->blocks.count, t, 1);
    double cost = 0;
    for (size_t k = 0; k < count; k++) {
        if (states[k].beta * radius > largest_radius)
            return false;
        cost += qn_exponential_cost(states[k].beta * radius, accuracy);
    }
    return cost <
           cost_of_eigenvectors[layout->field] + (double)count * cost_of_state[layout->field];
}

/* Adds a block in which exp(-beta H) = exp(log_scale) matrix. */
static void add_block(qn_gibbs *model, qn_gibbs_state *state, size_t block, const double *matrix,
                      double log_scale, double *block_log_z)
{
    double trace = qn_hermitian_trace(&model->layout, matrix);
    double log_z = log_scale + log(trace);
    if (log_z > state->log_z) {
        double shrink = exp(state->log_z - log_z);
        cblas_dscal((int)model->blocks.count, shrink, state->mu, 1);
        state->z *= shrink;
        state->log_z = log_z;
    }
    double weight = exp(log_z - state->log_z);
    state->z += weight;
    qn_transform_trace(model->transform, state->mu, matrix, block, weight / trace);

    if (block_log_z != NULL) {
        double *row = model->correlations + block * model->correlations_row;
        qn_transform_trace_all(model->transform, row, matrix, 1 / trace);
        block_log_z[block] = log_z;
    }
}

static qn_status add_by_polynomial(qn_gibbs *model, qn_gibbs_state *states, size_t count,
                                   const double *t, size_t block, double accuracy,
                                   double *block_log_z, qn_error *err)
{
    QN_TRY(qn_gibbs_reserve(model, qn_exponential_work(&model->layout), err));
    /* The bound on the error is far from met in a large block, whose eigenvalues' errors cancel. */
    accuracy = fmin(accuracy, accuracy * (double)model->layout.size / 256);
    bool squared = qn_square_by_terms_pays(&model->blocks, &model->layout);
    for (size_t k = 0; k < count; k++) {
        double log_scale;
        qn_transform_build(model->transform, model->work, t, states[k].beta, block);
        if (squared)
            qn_square_by_terms(model->transform, model->work + model->layout.length, &model->blocks,
                               t, states[k].beta, block);
        const double *matrix =
            qn_exponential(&model->layout, &log_scale, model->work, squared, accuracy);
        add_block(model, &states[k], block, matrix, log_scale, block_log_z);
    }
    return QN_OK;
}

/* Leaves exp(-beta (H - lowest eigenvalue)) in system->hermitian. */
static void exponentiate(const qn_layout *layout, const qn_eigensystem *system, double beta)
{
    const double negligible = 50; /* exp(-50) in each of 2^14 levels is below rounding */
    size_t height = qn_dense_column(layout);
    size_t kept = 0;
    for (; kept < qn_dense_size(layout); kept++) {
        double exponent = beta * (system->values[kept] - system->values[0]);
        if (exponent > negligible)
            break;
        double root = exp(-exponent / 2);
        for (size_t i = kept * height; i < (kept + 1) * height; i++)
            system->spare[0][i] = root * system->vectors[i];
    }
    qn_dense_gram(layout, system->spare[1], system->spare[0], kept);
    qn_dense_to_hermitian(layout, system->hermitian, system->spare[1]);
}

static qn_status add_by_eigenvectors(qn_gibbs *model, qn_gibbs_state *states, size_t count,
                                     const double *t, size_t block, double *block_log_z,
                                     qn_error *err)
{
    qn_eigensystem system;
    QN_TRY(qn_gibbs_diagonalise(model, &system, t, block, true, err));
    for (size_t k = 0; k < count; k++) {
        exponentiate(&model->layout, &system, states[k].beta);
        add_block(model, &states[k], block, system.hermitian, -states[k].beta * system.values[0],
                  block_log_z);
    }
    return QN_OK;
}

qn_status qn_gibbs_states(qn_gibbs *model, qn_gibbs_state *states, size_t count, const double *t,
                          double accuracy, double *block_log_z, qn_error *err)
{
    enum { SLOW_SIZE = 2048 };
    size_t blocks = qn_gibbs_block_count(model);
    size_t terms = model->blocks.count;
    for (size_t k = 0; k < count; k++) {
        QN_TRY(qn_gibbs_check(model, t, states[k].beta, err));
        for (size_t a = 0; a < terms; a++)
            states[k].mu[a] = 0;
        states[k].log_z = -INFINITY;
        states[k].z = 0;
    }

    bool polynomial = polynomial_is_better(model, states, count, t, accuracy);
    for (size_t b = 0; b < blocks; b++) {
        if (model->layout.size >= SLOW_SIZE)
            qn_progress(model->ctx, "symmetry blocks", (double)b, (double)blocks);
        QN_TRY(polynomial
                   ? add_by_polynomial(model, states, count, t, b, accuracy, block_log_z, err)
                   : add_by_eigenvectors(model, states, count, t, b, block_log_z, err));
    }

    for (qn_gibbs_state *state = states; state < states + count; state++) {
        /* Rounding can take a value just past 1, and no reader would accept that. */
        double unit = 1 / state->z;
        for (size_t a = 0; a < terms; a++)
            state->mu[a] = CLAMP(state->mu[a] * unit, -1, 1);
        state->log_z += log(state->z / (double)blocks);
    }
    return QN_OK;
}

qn_status qn_gibbs_evaluate(qn_gibbs *model, double *mu, double *log_z, const double *t,
                            double accuracy, qn_error *err)
{
    qn_gibbs_state state = {.beta = 1, .mu = mu};
    QN_TRY(qn_gibbs_states(model, &state, 1, t, accuracy, NULL, err));
    if (log_z != NULL)
        *log_z = state.log_z;
    return QN_OK;
}
