/* Products of Majorana operators, as sets of sites with a sign. */
#include <quench/clifford.h>

#include <math.h>

unsigned qn_sites_count(qn_sites set)
{
    return (unsigned)(__builtin_popcountll(set.word[0]) + __builtin_popcountll(set.word[1]));
}

unsigned qn_sites_to_list(unsigned *list, qn_sites set)
{
    unsigned length = 0;
    for (unsigned w = 0; w < 2; w++)
        for (uint64_t rest = set.word[w]; rest != 0; rest &= rest - 1)
            list[length++] = 64 * w + (unsigned)__builtin_ctzll(rest);
    return length;
}

int qn_sites_from_list(qn_sites *set, const unsigned *list, size_t length)
{
    qn_sites product = {{0, 0}};
    int sign = 1;
    for (size_t a = 0; a < length; a++) {
        qn_sites site = {{0, 0}};
        site.word[list[a] / 64] = UINT64_C(1) << list[a] % 64;
        sign *= qn_majorana_product(&product, product, site);
    }
    *set = product;
    return sign;
}

/* Bit i of the result is the parity of the bits of `word` above i. */
static uint64_t parity_above(uint64_t word)
{
    word >>= 1;
    for (unsigned shift = 1; shift < 64; shift *= 2)
        word ^= word >> shift;
    return word;
}

/* Each site of b moves left past the larger sites of a. */
int qn_majorana_product(qn_sites *product, qn_sites a, qn_sites b)
{
    uint64_t high = __builtin_parityll(a.word[1]) ? UINT64_MAX : 0;
    uint64_t swaps =
        ((parity_above(a.word[0]) ^ high) & b.word[0]) ^ (parity_above(a.word[1]) & b.word[1]);
    *product = (qn_sites){{a.word[0] ^ b.word[0], a.word[1] ^ b.word[1]}};
    return __builtin_parityll(swaps) ? -1 : 1;
}

int qn_chi(qn_sites i, qn_sites a, qn_sites b)
{
    qn_sites product;
    int sign = qn_majorana_product(&product, a, b);
    return product.word[0] == i.word[0] && product.word[1] == i.word[1] ? sign : 0;
}

double qn_sigma(unsigned n, unsigned q)
{
    double variance = 1;
    for (unsigned k = 1; k < q; k++)
        variance *= (double)k / n;
    return sqrt(variance);
}
