/* The steps by which the capacity paper reduces an integral over two n by n replica matrices to a
   sum over partitions, (5.49) to (5.88). N is its number of weights, and l_a = lambda_a + n - a.

   Each quantity is a rational times stated powers of Pi, i and a root; the functions set the
   rational. All need 1 <= n <= QN_MAX_REPLICAS, N > 0 and epsilon >= 0. */
#ifndef QUENCH_REPLICA_H
#define QUENCH_REPLICA_H

#include <quench/haar.h>
#include <quench/number.h>

#include <flint/fmpq_mat.h>

#define QN_MAX_REPLICAS 64
#define QN_MAX_PHI_POWER 200

/* (5.50). dQ = c |Delta|^beta dLambda dU, where dQ is the product over the real coordinates on and
   above the diagonal, Lambda ranges over R^n, dU has mass 1, and beta is 2, 1 or 4 for U, O or Sp.
   c = rational * Pi^pi_power. */
QN_API qn_status qn_weyl_constant(fmpq_t rational, slong *pi_power, qn_group group, slong n,
                                  qn_error *err);

/* The constants in front of the integral, each over (2 Pi i)^n: (5.52), after Weyl's formula, and
   (5.63), after that of HCIZ too. They are formed from those two formulas' constants. */
QN_API qn_status qn_replica_constants(fmpq_t after_weyl, fmpq_t after_hciz, slong n,
                                      const fmpq_t weights, qn_error *err);

/* (5.72) for counting measures on p and q points: f is n by p, g is n by q, and the kernel is p by
   q. `integral` is the left side, summed term by term, and `determinant` the right side. Time
   O(n^3 C(p,n) C(q,n)), and refused above a million terms. */
QN_API qn_status qn_andreief(fmpq_t integral, fmpq_t determinant, const fmpq_mat_t f,
                             const fmpq_mat_t g, const fmpq_mat_t kernel, qn_error *err);

/* (5.74). Phi(epsilon) = 2 Pi i moments / sqrt(N^2 + 4 epsilon^2), where `moments` is n by n and
   entry (a, d) has the powers l_a of lambda and m_d of mu, at most QN_MAX_PHI_POWER. At
   epsilon = 0 it is the limit (5.85). */
QN_API qn_status qn_phi_matrix(fmpq_mat_t moments, qn_partition lambda, qn_partition mu,
                               const fmpq_t weights, const fmpq_t epsilon, qn_error *err);

/* det Phi and, by Andreief's identity, the integral (5.71), which is (n!)^2 det Phi. Each is
   to be multiplied by the n-th power of the factor above. */
QN_API void qn_phi_integral(fmpq_t determinant, fmpq_t integral, const fmpq_mat_t moments);

/* The weight of lambda in (5.88): n! prod l_a! / (N^|lambda| prod_{j<=n} j!). */
QN_API qn_status qn_schur_pairing(fmpq_t pairing, qn_partition lambda, slong n,
                                  const fmpq_t weights, qn_error *err);

/* Adds to the sum (5.88) the term of lambda, whose coefficients are c_p and c_n. */
QN_API qn_status qn_schur_sum_add(fmpq_t sum, qn_partition lambda, const fmpq_t c_p,
                                  const fmpq_t c_n, slong n, const fmpq_t weights, qn_error *err);

/* rational * Pi^power, as a number. */
QN_API qn_status qn_pi_multiple(qn_number *number, const fmpq_t rational, slong power, slong digits,
                                qn_error *err);

/* rational * (2 Pi i / sqrt(N^2 + 4 epsilon^2))^power, as a number; with NULL for N and epsilon,
   without the root. */
QN_API qn_status qn_phi_multiple(qn_complex *number, const fmpq_t rational, slong power,
                                 const fmpq *weights, const fmpq *epsilon, slong digits,
                                 qn_error *err);

#endif
