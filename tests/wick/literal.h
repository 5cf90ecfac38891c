/* Section 7.4 of the SYK paper as it is written: powers of X are multiplied out in the Clifford
   algebra, with polynomials in the couplings as coefficients. For n <= 10. */
#ifndef QUENCH_TESTS_WICK_LITERAL_H
#define QUENCH_TESTS_WICK_LITERAL_H

#include <quench/calibration.h>

#define LITERAL_MAX_TERMS 210
#define LITERAL_MAX_POWER 12

/* A set of sites is a bit mask. Variable i of the ring is the coupling of terms[i]; z is last. */
typedef struct {
    unsigned n, q;
    slong count;
    unsigned terms[LITERAL_MAX_TERMS];
    fmpq_mpoly_ctx_t ring;
    fmpq_mpoly_struct **known; /* what literal_component has found */
} literal_model;

void literal_init(literal_model *model, unsigned n, unsigned q);
void literal_clear(literal_model *model);

/* The sign s of psi_a psi_b = s psi_(a xor b). */
int literal_sign(unsigned a, unsigned b);

/* The variable of a term. */
slong literal_variable(const literal_model *model, unsigned sites);

/* The coefficient of psi_sites in (sum g_J psi_J)^power. At q = 4 that is P_t or Q_(I,t). */
const fmpq_mpoly_struct *literal_component(literal_model *model, unsigned power, unsigned sites);

/* V_I through z^order, at q = 4. */
void literal_proxy(fmpq_mpoly_t v, literal_model *model, unsigned quartet, unsigned order,
                   qn_proxy proxy);

/* sum += factor E[f g], a polynomial in z. */
void literal_add_mean(fmpq_poly_t sum, slong factor, const fmpq_mpoly_t f, const fmpq_mpoly_t g,
                      const literal_model *model);

#endif
