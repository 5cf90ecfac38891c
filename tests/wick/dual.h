/* The q = 4 model at n = 4 and n = 6, solved without diagrams.

   At n = 4, X = g Gamma. At n = 6, a quartet is the product of all six sites times the other two,
   so X is dual to a q = 2 model, whose couplings are a Gaussian antisymmetric matrix. A rotation
   brings that to three numbers x, y, z with the density prod (x^2 - y^2)^2 exp(-sum x^2 / 2), and X
   has the eigenvalues a x + b y + a b z for signs a and b. For n = 4, only x is used. */
#ifndef QUENCH_TESTS_WICK_DUAL_H
#define QUENCH_TESTS_WICK_DUAL_H

#include "harness.h"

#include <flint/fmpq_mpoly.h>

typedef struct {
    ulong n;
    fmpq_mpoly_ctx_t ring;
    fmpq_mpoly_t density; /* without its Gaussian factor */
} dual_model;

void dual_init(dual_model *model, ulong n);
void dual_clear(dual_model *model);

/* Tr X^power. */
void dual_trace(fmpq_mpoly_t trace, const dual_model *model, ulong power);

void dual_mean(fmpq_t mean, const dual_model *model, const fmpq_mpoly_t polynomial);

/* Whether a polynomial takes this value at n. */
bool takes_value(const fmpq_poly_t polynomial, ulong n, const fmpq_t value);

#endif
