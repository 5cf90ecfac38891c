/* Cover's count of separable labellings. */
#include <quench/capacity.h>

/* With t_j = prod_{low <= i < j} (m - i)/(i + 1), sets the product up to `high` to p/q, and
   sum_{low <= j < high} t_j to s/q, by binary splitting. */
static void split_sum(fmpz_t p, fmpz_t q, fmpz_t s, ulong m, ulong low, ulong high)
{
    if (high - low == 1) {
        fmpz_set_ui(p, m - low);
        fmpz_set_ui(q, high);
        fmpz_set_ui(s, high);
        return;
    }
    fmpz_t p2, q2, s2;
    fmpz_init(p2);
    fmpz_init(q2);
    fmpz_init(s2);
    split_sum(p, q, s, m, low, (low + high) / 2);
    split_sum(p2, q2, s2, m, (low + high) / 2, high);
    fmpz_mul(s, s, q2);
    fmpz_addmul(s, p, s2);
    fmpz_mul(p, p, p2);
    fmpz_mul(q, q, q2);
    fmpz_clear(p2);
    fmpz_clear(q2);
    fmpz_clear(s2);
}

/* 2^(1-P) sum_{j < dim} C(P-1, j) */
static void cover_probability(fmpq_t p, slong dim, ulong patterns)
{
    if (dim <= 0 || (ulong)dim >= patterns) {
        fmpq_set_si(p, dim > 0, 1);
        return;
    }
    fmpz_t product, denominator;
    fmpz_init(product);
    fmpz_init(denominator);
    fmpq_zero(p);
    split_sum(product, denominator, fmpq_numref(p), patterns - 1, 0, (ulong)dim);
    fmpz_divexact(fmpq_numref(p), fmpq_numref(p), denominator);
    fmpq_div_2exp(p, p, patterns - 1);
    fmpz_clear(product);
    fmpz_clear(denominator);
}

qn_status qn_storage_probability(fmpq_t p, qn_perceptron_model model, ulong n, ulong patterns,
                                 qn_error *err)
{
    if (n == 0 || patterns == 0)
        return qn_fail(err, QN_BAD_INPUT, "at least one weight and one pattern are needed");
    if (n > QN_MAX_PATTERNS || patterns > QN_MAX_PATTERNS)
        return qn_fail(err, QN_LIMIT, "%lu weights and %lu patterns: the limit is %lu of each", n,
                       patterns, QN_MAX_PATTERNS);
    QN_TRY(qn_require_memory(40.0 * (double)patterns, "the exact probability", err));

    /* Each constraint Im psi = 0 takes one of the 2n real dimensions. */
    cover_probability(p, 2 * (slong)n - (model == QN_FREE ? 0 : (slong)patterns), patterns);
    return QN_OK;
}
