/* Products of quartic operators as products of matrices.

   A quartic vector u is an antisymmetric tensor, and so a symmetric matrix G[(i,j),(k,l)] = u_ijkl
   over the pairs i < j. Two quartets multiply to a quartet when they share a pair (p,q), and
   (psi_p psi_q)^2 = -1. So the quartic part of {U, V} / 2 is -fold(G_u G_v), where fold adds the
   six signed ways to split a quartet into two pairs. */
#include <quench/clifford.h>

#include <cblas.h>
#include <glib.h>
#include <math.h>

size_t qn_quartet_count(unsigned n)
{
    return n < 4 ? 0 : (size_t)n * (n - 1) * (n - 2) * (n - 3) / 24;
}

/* Counts the quartets that come later. */
size_t qn_quartet_index(unsigned n, unsigned i, unsigned j, unsigned k, unsigned l)
{
    size_t after_j = n - 1 - j;
    size_t after_k = n - 1 - k;
    return qn_quartet_count(n) - 1 - qn_quartet_count(n - 1 - i) -
           after_j * (after_j - 1) * (after_j - 2) / 6 - after_k * (after_k - 1) / 2 - (n - 1 - l);
}

static size_t pair_count(unsigned n)
{
    return (size_t)n * (n - 1) / 2;
}

/* The place of the pair i < j in lexicographic order. */
static size_t pair_index(unsigned n, unsigned i, unsigned j)
{
    return pair_count(n) - pair_count(n - i) + (j - i - 1);
}

/* The quartets (i, j, k, l) with l > k are consecutive in a vector, and so are their entries in
   the upper triangle for the splits ij|kl and ik|jl. Those for il|jk are a row apart. */
typedef struct {
    size_t first, length;
    size_t ij_kl, ik_jl, il_jk;
} run;

static run run_of(unsigned n, unsigned i, unsigned j, unsigned k)
{
    size_t size = pair_count(n);
    return (run){.first = qn_quartet_index(n, i, j, k, k + 1),
                 .length = n - 1 - k,
                 .ij_kl = pair_index(n, i, j) * size + pair_index(n, k, k + 1),
                 .ik_jl = pair_index(n, i, k) * size + pair_index(n, j, k + 1),
                 .il_jk = pair_index(n, i, k + 1) * size + pair_index(n, j, k)};
}

/* Adds G_u to the upper triangle of `matrix`. */
static void unfold(double *matrix, const double *u, unsigned n)
{
    size_t size = pair_count(n);
    for (unsigned i = 0; i < n; i++)
        for (unsigned j = i + 1; j < n; j++)
            for (unsigned k = j + 1; k + 1 < n; k++) {
                run r = run_of(n, i, j, k);
                for (size_t l = 0; l < r.length; l++) {
                    matrix[r.ij_kl + l] += u[r.first + l];
                    matrix[r.ik_jl + l] -= u[r.first + l];
                    matrix[r.il_jk + l * size] += u[r.first + l];
                }
            }
}

/* out = factor * (the signed sum of the three splits in the upper triangle of `matrix`). */
static void fold(double *out, double factor, const double *matrix, unsigned n)
{
    size_t size = pair_count(n);
    for (unsigned i = 0; i < n; i++)
        for (unsigned j = i + 1; j < n; j++)
            for (unsigned k = j + 1; k + 1 < n; k++) {
                run r = run_of(n, i, j, k);
                for (size_t l = 0; l < r.length; l++)
                    out[r.first + l] = factor * (matrix[r.ij_kl + l] - matrix[r.ik_jl + l] +
                                                 matrix[r.il_jk + l * size]);
            }
}

/* Copies the upper triangle to the lower, in strips that stay in the cache. */
static void mirror(double *matrix, size_t size)
{
    enum { STRIP = 16 };
    for (size_t top = 0; top < size; top += STRIP)
        for (size_t column = top; column < size; column++)
            for (size_t row = top; row < MIN(top + STRIP, column); row++)
                matrix[column * size + row] = matrix[row * size + column];
}

static double *new_matrix(const double *u, unsigned n)
{
    size_t size = pair_count(n);
    double *matrix = g_new0(double, size *size);
    unfold(matrix, u, n);
    mirror(matrix, size);
    return matrix;
}

/* The upper triangle of a b + b a for symmetric a and b, or of a^2 if b is NULL. */
static double *new_product(const double *a, const double *b, unsigned n)
{
    int size = (int)pair_count(n);
    double *product = g_new(double, (size_t)size *(size_t)size);
    if (b == NULL)
        cblas_dsyrk(CblasRowMajor, CblasUpper, CblasNoTrans, size, size, 1, a, size, 0, product,
                    size);
    else
        cblas_dsyr2k(CblasRowMajor, CblasUpper, CblasNoTrans, size, size, 1, a, size, b, size, 0,
                     product, size);
    return product;
}

static qn_status prepare(unsigned n, unsigned matrices, qn_error *err)
{
    if (n < 4)
        return qn_fail(err, QN_BAD_INPUT, "a quartet needs at least 4 sites, not %u", n);
    if (n > QN_MAX_SITES)
        return qn_fail(err, QN_LIMIT, "n = %u: the limit is %d sites", n, QN_MAX_SITES);
    size_t doubles = matrices * pair_count(n) * pair_count(n) + qn_quartet_count(n);
    return qn_require_blas_memory((double)(doubles * sizeof(double)),
                                  "a product of quartic operators", err);
}

qn_status qn_quartic_product(double *out, const double *u, const double *v, unsigned n,
                             qn_error *err)
{
    QN_TRY(prepare(n, u == v ? 2 : 3, err));
    g_autofree double *left = new_matrix(u, n);
    g_autofree double *right = u == v ? NULL : new_matrix(v, n);
    g_autofree double *product = new_product(left, right, n);
    fold(out, u == v ? -2 : -1, product, n);
    return QN_OK;
}

qn_status qn_phi2(double *out, const double *v, unsigned n, qn_error *err)
{
    QN_TRY(qn_quartic_product(out, v, v, n, err));
    double factor = n < 6 ? 0 : 0.5 / sqrt(3 * (double)pair_count(n - 4));
    for (size_t a = 0; a < qn_quartet_count(n); a++)
        out[a] *= factor;
    return QN_OK;
}

/* The entry of the upper triangle for the pairs {i, a} and {p, a}, with i <= p, and the sign that
   sorting both pairs gives. */
static double *shared_site_entry(double *matrix, double *sign, unsigned n, unsigned i, unsigned p,
                                 unsigned a)
{
    *sign = (i < a) == (p < a) ? 1 : -1;
    return &matrix[pair_index(n, MIN(i, a), MAX(i, a)) * pair_count(n) +
                   pair_index(n, MIN(p, a), MAX(p, a))];
}

/* Given S = G^2, subtracts 2/3 of the matrix by which R_ip = sum_(a<b<c) u_iabc u_pabc acts on
   pairs. R is a third of the partial trace of S. */
static void subtract_partial_trace(double *square, unsigned n)
{
    g_autofree double *trace = g_new0(double, (size_t)n *n);
    double sign;
    for (unsigned i = 0; i < n; i++)
        for (unsigned p = i; p < n; p++)
            for (unsigned a = 0; a < n; a++)
                if (a != i && a != p) {
                    const double *entry = shared_site_entry(square, &sign, n, i, p, a);
                    trace[i * n + p] += sign * *entry;
                }
    for (unsigned i = 0; i < n; i++)
        for (unsigned p = i; p < n; p++)
            for (unsigned a = 0; a < n; a++)
                if (a != i && a != p) {
                    double *entry = shared_site_entry(square, &sign, n, i, p, a);
                    *entry -= sign * trace[i * n + p] * 2 / 9;
                }
}

/* Three quartets multiply to a quartet in four ways, by the numbers of sites that each two share:
   (4,0,0), (3,1,0), (2,2,0) and (2,1,1). With P the quartic part of U^2 they add up to

       3 |u|^2 u + fold(G (G^2 - (2/3) R - G_P)). */
qn_status qn_quartic_cube(double *out, const double *u, unsigned n, qn_error *err)
{
    QN_TRY(prepare(n, 3, err));
    size_t count = qn_quartet_count(n);
    g_autofree double *work = g_new(double, count);
    g_autofree double *matrix = new_matrix(u, n);
    g_autofree double *factor = new_product(matrix, NULL, n);
    fold(work, 2, factor, n); /* -P */
    subtract_partial_trace(factor, n);
    unfold(factor, work, n);
    mirror(factor, pair_count(n));
    g_autofree double *product = new_product(matrix, factor, n);
    fold(work, 1, product, n);
    double norm_squared = cblas_ddot((int)count, u, 1, u, 1);
    for (size_t a = 0; a < count; a++)
        out[a] = 3 * norm_squared * u[a] + work[a];
    return QN_OK;
}
