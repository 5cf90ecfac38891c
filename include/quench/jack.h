/* Jack polynomials: their weights, and their expansions for a rational or a symbolic alpha.

   Cells (i, j) count from 0 and have arm a and leg l; k = |kappa|; alpha > 0. With the hook
   products c = prod (alpha a + l + 1) and c' = prod (alpha a + l + alpha),

       P = m_kappa + lower terms,    J = c P,    C = alpha^k k! P / c'.

   Schur polynomials are P at alpha = 1, and zonal polynomials are C at alpha = 2. */
#ifndef QUENCH_JACK_H
#define QUENCH_JACK_H

#include <quench/number.h>
#include <quench/partition.h>
#include <quench/point.h>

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

/* The polynomial in the given normalisation, divided by P. */
QN_API void qn_jack_scale_from_p(fmpq_t scale, qn_partition kappa, const fmpq *alpha,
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

/* Whether a coefficient is other than 0. */
QN_API bool qn_jack_table_has(const qn_jack_table *table, slong shape, slong term);

/* One coefficient, in lowest terms: of a table at a rational alpha, or of a symbolic one. */
QN_API void qn_jack_coefficient(fmpq_t coefficient, const qn_jack_table *table, slong shape,
                                slong term);
QN_API void qn_jack_coefficient_in_alpha(fmpz_poly_q_t coefficient, const qn_jack_table *table,
                                         slong shape, slong term);

/* The value at a point, of which `options` gives only alpha and the normalisation. A matrix may
   be diagonalised on the way. There is an exact form at a matrix; at a list whose real and
   imaginary parts are rational or quadratic, with at most five independent roots; and at a list
   that has every conjugate of each member. Otherwise there is a decimal and a radius, as there is
   if the exact form would take over five seconds and ten times as long. A symbolic alpha needs one
   of the first two cases. Time is polynomial at alpha = 1 and for two rows; else it is that of
   qn_jack_expand or of qn_jack_p_value, whichever is less. */
QN_API qn_status qn_jack_at(qn_complex *value, qn_partition kappa, const qn_jack_options *options,
                            qn_point *point, slong digits, const qn_context *ctx, qn_error *err);

typedef enum {
    QN_WEIGHT_LOWER_HOOKS, /* c */
    QN_WEIGHT_UPPER_HOOKS, /* c' */
    QN_WEIGHT_NORM,        /* <f, f> for the polynomial f in its normalisation */
    QN_WEIGHT_AT_ONES,     /* f(1^n) */
    QN_WEIGHT_POCHHAMMER,  /* (a)_kappa */
    QN_WEIGHT_PLANCHEREL,  /* alpha^k k! / (c c'), which adds up to 1 over each degree */
    QN_WEIGHT_TABLEAUX,    /* k! / c at alpha = 1: the dimension of the representation of S_k */
    QN_WEIGHT_HCIZ,        /* w in 0F0(X, Y) = sum w f(X) f(Y), for n variables */
} qn_jack_weight_kind;

#define QN_MAX_WEIGHT_BITS 1000000 /* k times the length of alpha and the parameter */

/* One weight, in factors if it is symbolic. `parameter` is its n or a, and NULL keeps that
   symbolic. Time O(k log k) multiplications. */
QN_API qn_status qn_jack_weight(qn_number *weight, qn_jack_weight_kind kind, qn_partition kappa,
                                const qn_jack_options *options, const fmpq *parameter, slong digits,
                                qn_error *err);

#endif
