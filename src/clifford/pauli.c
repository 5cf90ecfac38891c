/* Pauli strings, and the Jordan-Wigner map onto them. */
#include <quench/clifford.h>

static unsigned count_bits(uint64_t word)
{
    return (unsigned)__builtin_popcountll(word);
}

/* With P = i^|x & z| X^x Z^z, moving Z^(a.z) past X^(b.x) gives (-1)^|a.z & b.x|. */
unsigned qn_pauli_product(qn_pauli *product, qn_pauli a, qn_pauli b)
{
    qn_pauli c = {a.x ^ b.x, a.z ^ b.z};
    *product = c;
    return (count_bits(a.x & a.z) + count_bits(b.x & b.z) + 2 * count_bits(a.z & b.x) +
            3 * count_bits(c.x & c.z)) %
           4;
}

void qn_pauli_label(char *label, qn_pauli pauli, unsigned qubits)
{
    for (unsigned k = 0; k < qubits; k++)
        label[k] = "IXZY"[(pauli.x >> k & 1) + 2 * (pauli.z >> k & 1)];
    label[qubits] = '\0';
}

int qn_jordan_wigner(qn_pauli *pauli, qn_sites set)
{
    unsigned sites[QN_MAX_SITES];
    unsigned q = qn_sites_to_list(sites, set);
    unsigned power_of_i = 2 + q / 2; /* the phase of Gamma */
    qn_pauli product = {0, 0};
    for (unsigned a = 0; a < q; a++) {
        uint64_t qubit = UINT64_C(1) << sites[a] / 2;
        qn_pauli psi = {qubit, (qubit - 1) | (sites[a] % 2 ? qubit : 0)};
        power_of_i += qn_pauli_product(&product, product, psi);
    }
    *pauli = product;
    return power_of_i % 4 == 0 ? 1 : -1;
}
