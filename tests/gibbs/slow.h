/* Thermal states from the definition: the whole matrix of H, with no symmetry. */
#ifndef QUENCH_TESTS_GIBBS_SLOW_H
#define QUENCH_TESTS_GIBBS_SLOW_H

#include "harness.h"

#include <quench/gibbs.h>

/* Sets values[a] = <T_a> and, unless NULL, all 2^qubits energies. Returns log Z. */
double slow_thermal(double *values, double *energies, const qn_terms *couplings, double beta);

/* Distinct random strings with Gaussian couplings. With `style` 1 they have an even number of Y,
   with 2 they also commute with Z...Z, and with 3 an even weight. */
void random_paulis(qn_terms *list, unsigned qubits, size_t count, unsigned style, uint64_t seed);

/* An open chain of XX + YY + ZZ, with random fields along Z. */
void heisenberg_chain(qn_terms *list, unsigned qubits, uint64_t seed);

double largest_difference(const double *a, const double *b, size_t count);

#endif
