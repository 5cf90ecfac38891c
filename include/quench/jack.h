/* Jack polynomials: their weights, and their expansions for a rational or a symbolic alpha.

   Cells (i, j) count from 0 and have arm a and leg l; k = |kappa|; alpha > 0. With the hook
   products c = prod (alpha a + l + 1) and c' = prod (alpha a + l + alpha),

       P = m_kappa + lower terms,    J = c P,    C = alpha^k k! P / c'.

   Schur polynomials are P at alpha = 1, and zonal polynomials are C at alpha = 2. */
#ifndef QUENCH_JACK_H
#define QUENCH_JACK_H

#include <quench/partition.h>

#include <flint/fmpz_poly_q.h>

typedef enum { QN_JACK_J, QN_JACK_P, QN_JACK_C } qn_jack_normalization;

typedef enum { QN_BASIS_MONOMIAL, QN_BASIS_POWER, QN_BASIS_SCHUR } qn_basis;

/* Weights at a rational alpha > 0. Each takes O(k) multiplications. */

/* The hook products c and c'; either may be NULL. <J, J> = c c' in the scalar product with
   <p_mu, p_mu> = z_mu alpha^rows. */
QN_API void qn_jack_hooks(fmpq_t lower, fmpq_t upper, qn_partition kappa, const fmpq *alpha);

/* J_kappa(1^n) = prod (n - i + alpha j). At n = alpha a it is alpha^k times the generalised
   Pochhammer symbol (a)_kappa = prod (a + j - i / alpha). */
QN_API void qn_jack_at_ones(fmpq_t value, qn_partition kappa, const fmpq *alpha, const fmpq_t n);

/* The polynomial in the given normalisation, divided by J. */
QN_API void qn_jack_scale(fmpq_t scale, qn_partition kappa, const fmpq *alpha,
                          qn_jack_normalization normalization);

/* Expansions. A zeroed struct asks for J in monomials, with alpha symbolic. */
typedef struct {
    const fmpq *alpha; /* NULL keeps it symbolic */
    qn_jack_normalization normalization;
    qn_basis basis;
    int variables; /* 0 for any number; with n, only terms of at most n rows occur, in any basis */
} qn_jack_options;

/* Some polynomials (shapes) of one degree, expanded over a list of partitions (terms).
   In a whole table, shape i is the polynomial of term i. */
typedef struct qn_jack_table qn_jack_table;

/* One polynomial: a table of one shape, or of none if kappa has more rows than there are variables.
   With N terms, time O(k^2 N) and memory O(N) numbers. In monomials and Schur functions the terms
   are the partitions that kappa dominates, in power sums all partitions of k. */
QN_API qn_status qn_jack_expand(qn_jack_table **table, qn_partition kappa,
                                const qn_jack_options *options, const qn_context *ctx,
                                qn_error *err);

/* All N polynomials of one degree. Time O(k^2 N^2) and memory O(N^2) numbers. */
QN_API qn_status qn_jack_tabulate(qn_jack_table **table, int degree, const qn_jack_options *options,
                                  const qn_context *ctx, qn_error *err);

QN_API void qn_jack_table_free(qn_jack_table *table);
QN_API slong qn_jack_table_shapes(const qn_jack_table *table);
QN_API const qn_partition_list *qn_jack_table_terms(const qn_jack_table *table);

/* One coefficient, in lowest terms: of a table at a rational alpha, or of a symbolic one. */
QN_API void qn_jack_coefficient(fmpq_t coefficient, const qn_jack_table *table, slong shape,
                                slong term);
QN_API void qn_jack_coefficient_in_alpha(fmpz_poly_q_t coefficient, const qn_jack_table *table,
                                         slong shape, slong term);

#endif
