#include "gibbs/slow.h"

#include <math.h>

static void some_terms(qn_terms *list, unsigned seed)
{
    if (seed >= 4) {
        random_paulis(list, 2 + seed % 3, 2 + seed % 11, seed % 4, seed);
        return;
    }
    ASSERT_OK(qn_sample_syk(list, 6 + 2 * seed, 4, seed, &err));
    for (size_t a = 0; a < list->count; a++)
        list->values[a] *= list->scale;
    list->scale = 1;
}

TEST_LOOP(hessian_is_the_derivative_of_the_values, 24)
{
    qn_terms h;
    qn_gibbs *model;
    some_terms(&h, (unsigned)_i);
    size_t m = h.count;
    g_autofree double *hessian = g_new(double, m *(m + 3));
    double *up = hessian + m * m;
    double *down = up + m;
    double *product = down + m;
    ASSERT_OK(qn_gibbs_new(&model, &h, NULL, &err));
    ASSERT_OK(qn_gibbs_hessian(model, hessian, h.values, &err));
    ASSERT_OK(qn_gibbs_hessian_products(model, product, h.values, h.values, 1, &err));

    const double step = 1e-5;
    for (size_t b = 0; b < m; b += 1 + m / 5) {
        h.values[b] += step;
        slow_thermal(up, NULL, &h, 1);
        h.values[b] -= 2 * step;
        slow_thermal(down, NULL, &h, 1);
        h.values[b] += step;
        double row_product = 0;
        for (size_t a = 0; a < m; a++) {
            ASSERT(fabs(hessian[b * m + a] - (down[a] - up[a]) / (2 * step)) < 1e-9, "%zu %zu", a,
                   b);
            row_product += hessian[a * m + b] * h.values[a];
        }
        ck_assert_double_eq_tol(product[b], row_product, 1e-12);
    }
    qn_gibbs_free(model);
    qn_terms_clear(&h);
}

TEST_LOOP(covariance_is_that_of_the_products, 40)
{
    qn_terms h;
    qn_terms longer;
    qn_gibbs *model;
    some_terms(&h, (unsigned)_i);
    size_t m = h.count;
    size_t b = (size_t)_i % 7 * m / 8;
    g_autofree double *mu = g_new(double, 4 * m);
    double *column = mu + m;
    double *slow = column + m;
    g_autofree double *signs = g_new(double, m);
    ASSERT_OK(qn_gibbs_new(&model, &h, NULL, &err));
    ASSERT_OK(qn_gibbs_correlate(model, mu, NULL, h.values, QN_GIBBS_ACCURACY, &err));
    qn_gibbs_covariance(model, column, b);

    /* The products join the terms, with couplings of 0. */
    qn_terms_init(&longer, QN_PAULI, qn_terms_qubits(&h), 2 * m);
    qn_pauli right;
    int right_sign = qn_terms_pauli(&right, &h, b);
    for (size_t a = 0; a < m; a++) {
        static const double real_parts[] = {1, 0, -1, 0};
        int sign = qn_terms_pauli(&longer.terms[a].pauli, &h, a);
        longer.values[a] = sign * h.values[a];
        unsigned power = qn_pauli_product(&longer.terms[m + a].pauli, longer.terms[a].pauli, right);
        signs[a] = sign * right_sign * real_parts[power];
    }
    slow_thermal(slow, NULL, &longer, 1);
    for (size_t a = b; a < m; a++)
        ASSERT(fabs(column[a] - (signs[a] * slow[m + a] - mu[a] * mu[b])) < 1e-12, "%zu %zu", a, b);
    qn_gibbs_free(model);
    qn_terms_clear(&longer);
    qn_terms_clear(&h);
}
