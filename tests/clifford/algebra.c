#include "clifford/slow.h"

#include <math.h>

static size_t random_word(unsigned *word, GRand *rand, int n)
{
    size_t length = (size_t)g_rand_int_range(rand, 0, 12);
    for (size_t k = 0; k < length; k++)
        word[k] = (unsigned)g_rand_int_range(rand, 0, n);
    return length;
}

TEST(products_agree_with_swapping_neighbours)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 2000; trial++) {
        int n = trial % 2 ? 7 : QN_MAX_SITES;
        unsigned word[24], sites[QN_MAX_SITES];
        size_t first = random_word(word, rand, n);
        size_t length = first + random_word(word + first, rand, n);
        qn_sites a, b, product;
        int sign = qn_sites_from_list(&a, word, first);
        sign *= qn_sites_from_list(&b, word + first, length - first);
        sign *= qn_majorana_product(&product, a, b);
        ASSERT(sign == slow_reduce(word, &length), "sign in trial %d", trial);
        ASSERT(qn_sites_to_list(sites, product) == length && qn_sites_count(product) == length &&
                   memcmp(sites, word, length * sizeof *word) == 0,
               "sites in trial %d", trial);
    }
}

static qn_pauli pauli_of(const char *label)
{
    qn_pauli pauli = {0, 0};
    for (unsigned k = 0; label[k] != '\0'; k++) {
        pauli.x |= (uint64_t)(label[k] == 'X' || label[k] == 'Y') << k;
        pauli.z |= (uint64_t)(label[k] == 'Z' || label[k] == 'Y') << k;
    }
    return pauli;
}

TEST(pauli_products_follow_the_table)
{
    static const struct {
        const char *a, *b, *product;
        unsigned power;
    } table[] = {{"XI", "YI", "ZI", 1}, {"YI", "XI", "ZI", 3}, {"YI", "ZI", "XI", 1},
                 {"ZI", "XI", "YI", 1}, {"YZ", "YZ", "II", 0}, {"XX", "YY", "ZZ", 2},
                 {"XY", "YX", "ZZ", 0}};
    for (size_t k = 0; k < G_N_ELEMENTS(table); k++) {
        qn_pauli product;
        char label[3];
        ck_assert_uint_eq(qn_pauli_product(&product, pauli_of(table[k].a), pauli_of(table[k].b)),
                          table[k].power);
        qn_pauli_label(label, product, 2);
        ck_assert_str_eq(label, table[k].product);
    }
}

/* psi_I = i^(2 - q/2) Gamma_I, as a power of i times a Pauli string. */
static unsigned image_of(qn_pauli *pauli, qn_sites set)
{
    return (qn_jordan_wigner(pauli, set) < 0 ? 0 : 2) + 3 * (qn_sites_count(set) / 2);
}

TEST(jordan_wigner_respects_products)
{
    qn_pauli pauli;
    ck_assert_int_eq(qn_jordan_wigner(&pauli, (qn_sites){{3, 0}}), 1); /* -i X Y = Z */
    ck_assert(pauli.x == 0 && pauli.z == 1);

    g_autoptr(GRand) rand = g_rand_new_with_seed(2);
    for (int trial = 0; trial < 1000; trial++) {
        unsigned word[12];
        qn_sites a, b, ab;
        qn_sites_from_list(&a, word, random_word(word, rand, trial % 2 ? 8 : 128) / 2 * 2);
        qn_sites_from_list(&b, word, random_word(word, rand, trial % 2 ? 8 : 128) / 2 * 2);
        qn_pauli image_a, image_b, image_ab;
        unsigned left = image_of(&image_a, a) + image_of(&image_b, b);
        left += qn_pauli_product(&pauli, image_a, image_b);
        unsigned right = qn_majorana_product(&ab, a, b) < 0 ? 2 : 0;
        right += image_of(&image_ab, ab);
        ASSERT(left % 4 == right % 4 && pauli.x == image_ab.x && pauli.z == image_ab.z, "trial %d",
               trial);
    }
}

/* `dense` has a coefficient for each set of the n sites; this multiplies it by sum v_I psi_I. */
static double *times_quartic(const double *dense, const qn_terms *v)
{
    double *product = g_new0(double, (size_t)1 << v->n);
    for (uint64_t set = 0; set >> v->n == 0; set++)
        for (size_t a = 0; dense[set] != 0 && a < v->count; a++) {
            qn_sites result;
            int sign = qn_majorana_product(&result, (qn_sites){{set, 0}}, v->terms[a].sites);
            product[result.word[0]] += sign * dense[set] * v->values[a];
        }
    return product;
}

static void assert_quartic_part(const double *fast, const double *dense, const qn_terms *list)
{
    for (size_t a = 0; a < list->count; a++) {
        double slow = dense[list->terms[a].sites.word[0]];
        ASSERT(fabs(fast[a] - slow) < 1e-9, "quartet %zu: %g, not %g", a, fast[a], slow);
    }
}

TEST_LOOP(quartic_products_agree_with_the_whole_algebra, 5)
{
    unsigned n = 4 + 2 * (unsigned)_i;
    g_auto(qn_terms) u = {0}, v = {0};
    ASSERT_OK(qn_sample_syk(&u, n, 4, 1, &err));
    ASSERT_OK(qn_sample_syk(&v, n, 4, 2, &err));
    g_autofree double *one = g_new0(double, (size_t)1 << n);
    one[0] = 1;
    g_autofree double *first = times_quartic(one, &u), *mixed = times_quartic(first, &v);
    g_autofree double *square = times_quartic(first, &u), *cube = times_quartic(square, &u);

    g_autofree double *out = g_new(double, u.count);
    ASSERT_OK(qn_quartic_product(out, u.values, u.values, n, &err));
    assert_quartic_part(out, square, &u);
    ASSERT_OK(qn_quartic_product(v.values, u.values, v.values, n, &err));
    assert_quartic_part(v.values, mixed, &u);
    ASSERT_OK(qn_quartic_cube(u.values, u.values, n, &err));
    assert_quartic_part(u.values, cube, &u);
}

TEST(phi2_is_the_sum_of_lemma_7_6)
{
    g_auto(qn_terms) g = {0};
    ASSERT_OK(qn_sample_syk(&g, 8, 4, 3, &err));
    double phi2[70];
    ASSERT_OK(qn_phi2(phi2, g.values, 8, &err));
    for (size_t i = 0; i < g.count; i++) {
        double sum = 0, pairs = 0;
        for (size_t a = 0; a < g.count; a++)
            for (size_t b = 0; b < g.count; b++) {
                int chi = qn_chi(g.terms[i].sites, g.terms[a].sites, g.terms[b].sites);
                sum += chi * g.values[a] * g.values[b];
                pairs += chi * chi / 2.0;
            }
        ck_assert_double_eq(pairs, 3 * 6);
        ck_assert_double_eq_tol(phi2[i], sum / (2 * sqrt(pairs)), 1e-13);
    }
    ASSERT_FAILS(qn_phi2(phi2, g.values, 3, &err), QN_BAD_INPUT, "at least 4");
    ASSERT_FAILS(qn_phi2(phi2, g.values, 130, &err), QN_LIMIT, "128");
}

TEST(quartets_are_in_lexicographic_order_across_both_words)
{
    g_auto(qn_terms) list = {0};
    ASSERT_OK(qn_terms_init_syk(&list, 68, 4, &err));
    ck_assert_uint_eq(list.count, qn_quartet_count(68));
    ck_assert_double_eq_tol(list.scale, sqrt(6.0 / (68 * 68 * 68)), 1e-17);
    for (size_t a = 0; a < list.count; a += 97) {
        unsigned s[4];
        qn_sites_to_list(s, list.terms[a].sites);
        ASSERT(qn_quartet_index(68, s[0], s[1], s[2], s[3]) == a &&
                   qn_terms_find(&list, list.terms[a]) == a,
               "quartet %zu", a);
    }
    ck_assert_uint_eq(qn_terms_find(&list, (qn_term){.sites = {{3, 0}}}), list.count);
}

TEST(pauli_terms_sort_by_label)
{
    static const char *const labels[] = {"IZ", "XI", "XX", "XY", "XZ", "YI", "YZ", "ZI", "ZX"};
    g_auto(qn_terms) list = {0};
    qn_terms_init(&list, QN_PAULI, 2, 9);
    for (size_t a = 0; a < 9; a++) {
        list.terms[a].pauli = pauli_of(labels[a * 4 % 9]);
        list.values[a] = (double)(a * 4 % 9);
    }
    ASSERT_OK(qn_terms_sort(&list, &err));
    for (size_t a = 0; a < 9; a++)
        ck_assert_double_eq(list.values[a], (double)a);
    list.terms[0] = list.terms[5];
    ASSERT_FAILS(qn_terms_sort(&list, &err), QN_BAD_INPUT, "the term YI is repeated");
}

TEST(samples_are_standard_gaussians_fixed_by_the_seed)
{
    g_auto(qn_terms) g = {0}, same = {0}, other = {0};
    ASSERT_OK(qn_sample_syk(&g, 32, 4, 7, &err));
    ASSERT_OK(qn_sample_syk(&same, 32, 4, 7, &err));
    ASSERT_OK(qn_sample_syk(&other, 32, 4, 8, &err));
    ck_assert_mem_eq(g.values, same.values, g.count * sizeof(double));
    double m = (double)g.count, mean = 0, square = 0, fourth = 0, overlap = 0;
    for (size_t a = 0; a < g.count; a++) {
        mean += g.values[a] / m;
        square += pow(g.values[a], 2) / m;
        fourth += pow(g.values[a], 4) / m;
        overlap += g.values[a] * other.values[a] / m;
    }
    ck_assert_double_eq_tol(mean, 0, 4 * sqrt(1 / m));
    ck_assert_double_eq_tol(square, 1, 4 * sqrt(2 / m));
    ck_assert_double_eq_tol(fourth, 3, 4 * sqrt(96 / m));
    ck_assert_double_eq_tol(overlap, 0, 4 * sqrt(1 / m));
}

TEST(impossible_models_are_refused)
{
    qn_terms g;
    ASSERT_FAILS(qn_sample_syk(&g, 7, 4, 1, &err), QN_BAD_INPUT, "odd");
    ASSERT_FAILS(qn_sample_syk(&g, 8, 3, 1, &err), QN_BAD_INPUT, "q must be even");
    ASSERT_FAILS(qn_sample_syk(&g, 2, 4, 1, &err), QN_BAD_INPUT, "n >= 4");
    ASSERT_FAILS(qn_sample_syk(&g, 130, 2, 1, &err), QN_LIMIT, "128");
    ASSERT_FAILS(qn_sample_syk(&g, 128, 64, 1, &err), QN_LIMIT, "terms: the limit");
}

TEST(distance_counts_absent_terms_as_zero)
{
    g_auto(qn_terms) found = {0}, truth = {0}, other = {0};
    ASSERT_OK(parse_text(&found, "XI,1\nYI,2\n", QN_COUPLINGS, (qn_read_options){0}, &err));
    ASSERT_OK(parse_text(&truth, "YI,4\nZI,-2\n", QN_COUPLINGS, (qn_read_options){0}, &err));
    double rms, max;
    ASSERT_OK(qn_terms_distance(&rms, &max, &found, &truth, &err));
    ck_assert_double_eq_tol(rms, sqrt(3), 1e-15);
    ck_assert_double_eq(max, 2);
    truth.n = 3;
    ASSERT_FAILS(qn_terms_distance(&rms, &max, &found, &truth, &err), QN_BAD_INPUT, "n = 3");
    ASSERT_OK(qn_sample_syk(&other, 2, 2, 1, &err));
    ASSERT_FAILS(qn_terms_distance(&rms, &max, &found, &other, &err), QN_BAD_INPUT, "Majorana");
}

TEST(shot_errors_are_binomial_and_never_zero)
{
    ck_assert_double_eq_tol(qn_shot_stderr(0.6, 1e8), 0.8e-4, 1e-11);
    ck_assert_double_eq_tol(qn_shot_stderr(-1, 1e6), 2e-6, 1e-11);
}
