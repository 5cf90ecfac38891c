/* The closed forms to order 8 of Garcia-Garcia, Jia and Verbaarschot, "Exact moments of the
   Sachdev-Ye-Kitaev model up to order 1/N^2", in the form in which Y. Jia's notebook for that paper
   states them. With c = C(n,q) and K(m) = sum_j (-1)^j C(m,j) C(n-m,q-j), two chords that share r
   sites do so in w(r) = c C(q,r) C(n-q,q-r) ways, and a chord that crosses both gives K(2q - 2r).
 */
#include "wick/dual.h"

#include <quench/moments.h>

/* Multiplies by (-1)^sign C(top, bottom), which is 0 outside its range. */
static void times_binomial(fmpz_t product, slong top, slong bottom, slong sign)
{
    fmpz_t binomial;
    fmpz_init(binomial);
    if (0 <= bottom && bottom <= top)
        fmpz_bin_uiui(binomial, (ulong)top, (ulong)bottom);
    fmpz_mul(product, product, binomial);
    if (sign % 2 != 0)
        fmpz_neg(product, product);
    fmpz_clear(binomial);
}

static void krawtchouk(fmpz_t sum, slong m, slong q, slong n)
{
    fmpz_t term;
    fmpz_init(term);
    fmpz_zero(sum);
    for (slong j = 0; j <= q; j++) {
        fmpz_one(term);
        times_binomial(term, m, j, j);
        times_binomial(term, n - m, q - j, 0);
        fmpz_add(sum, sum, term);
    }
    fmpz_clear(term);
}

/* Two more chords that cross each other and both of a pair that shares r sites. */
static void crossing_pair(fmpz_t sum, slong r, slong q, slong n)
{
    fmpz_t term;
    fmpz_init(term);
    fmpz_zero(sum);
    for (slong s = 0; s <= q; s++) {
        for (slong m = 0; m <= 2 * (q - r); m++) {
            for (slong t = 0; t <= MIN(m, s); t++) {
                fmpz_one(term);
                times_binomial(term, 2 * (q - r), m, m);
                times_binomial(term, m, t, t);
                times_binomial(term, n - 2 * (q - r), 2 * q - s - m, 0);
                times_binomial(term, 2 * q - s - m, s - t, 0);
                times_binomial(term, 2 * (q - s), q - s, s);
                fmpz_add(sum, sum, term);
            }
        }
    }
    fmpz_clear(term);
}

/* The variables of the formulas: c, K(q), and the weights of the four irreducible graphs over c. */
enum { COUPLINGS, CROSSING, TRIANGLE, SQUARE, DIAMOND, TETRAHEDRON, VARIABLES };

static void irreducible_weights(fmpz *value, slong q, slong n)
{
    fmpz_t ways;
    fmpz_t third;
    fmpz_init(ways);
    fmpz_init(third);
    krawtchouk(value + COUPLINGS, 0, q, n);
    krawtchouk(value + CROSSING, q, q, n);
    for (slong r = 0; r <= q; r++) {
        fmpz_one(ways);
        times_binomial(ways, q, r, r);
        times_binomial(ways, n - q, q - r, 0);
        crossing_pair(third, r, q, n);
        fmpz_addmul(value + TETRAHEDRON, ways, third);
        krawtchouk(third, 2 * (q - r), q, n);
        fmpz_mul(ways, ways, third);
        fmpz_add(value + TRIANGLE, value + TRIANGLE, ways);
        fmpz_mul(ways, ways, third);
        fmpz_add(value + DIAMOND, value + DIAMOND, ways);
        fmpz_addmul_si(value + SQUARE, ways, r % 2 ? -1 : 1);
    }
    fmpz_clear(ways);
    fmpz_clear(third);
}

static void closed_form(fmpq_t moment, ulong power, slong q, slong n)
{
    static const char *names[VARIABLES] = {"c", "k", "T6", "T44", "T66", "T8"};
    static const char *const formulas[] = {
        "c", "c*(2*c + k)", "c*(5*c^2 + 6*c*k + 3*k^2 + T6)",
        "c*(14*c^3 + 28*c^2*k + 28*c*k^2 + 12*k^3 + 8*c*T6 + 8*k*T6 + 2*T44 + 4*T66 + T8)"};
    fmpz *value = _fmpz_vec_init(VARIABLES);
    fmpz *pointers[VARIABLES];
    for (int i = 0; i < VARIABLES; i++)
        pointers[i] = value + i;
    irreducible_weights(value, q, n);

    fmpz_mpoly_ctx_t ring;
    fmpz_mpoly_t formula;
    fmpz_mpoly_ctx_init(ring, VARIABLES, ORD_LEX);
    fmpz_mpoly_init(formula, ring);
    ck_assert_int_eq(fmpz_mpoly_set_str_pretty(formula, formulas[power / 2 - 1], names, ring), 0);
    fmpq_one(moment);
    fmpz_mpoly_evaluate_all_fmpz(fmpq_numref(moment), formula, pointers, ring);
    fmpz_mpoly_clear(formula, ring);
    fmpz_mpoly_ctx_clear(ring);
    _fmpz_vec_clear(value, VARIABLES);
}

static void check(ulong power, slong q, slong n, bool symbolic)
{
    qn_moment_spec spec = {(ulong)q, 1, {power}, false, symbolic ? 0 : (ulong)n};
    const qn_context serial = {.threads = 1};
    fmpq_poly_t moment;
    fmpq_t expected;
    fmpq_poly_init(moment);
    fmpq_init(expected);
    closed_form(expected, power, q, n);
    ASSERT_OK(qn_moment(moment, &spec, &serial, &err));
    ASSERT(takes_value(moment, (ulong)n, expected), "power %lu, q %ld, n %ld", power, q, n);
    fmpq_poly_clear(moment);
    fmpq_clear(expected);
}

/* A polynomial of degree 4q is fixed by 4q + 1 values. */
TEST_LOOP(polynomials_for_q_up_to_8, 4)
{
    slong q = 2 + 2 * _i;
    for (ulong power = 2; power <= 8; power += 2)
        for (slong n = q; n <= q + q * (slong)power / 2; n++)
            check(power, q, n, true);
}

TEST(values_for_large_q)
{
    static const slong sizes[][2] = {{10, 10}, {10, 13}, {12, 32}, {20, 400}, {24, 1000000}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        for (ulong power = 6; power <= 8; power += 2)
            check(power, sizes[i][0], sizes[i][1], false);
}

/* By the same paper, the 1/n^2 correction to the q-Hermite value is proportional to the number of
   triangles in the crossing graphs. Each takes 8 q^3 / n^2 from it. The diagrams of k chords have
   C(k,3) (2k-1)!! / 15 triangles. */
TEST_LOOP(the_first_correction_to_q_hermite, 8)
{
    ulong chords = 3 + (ulong)_i;
    qn_moment_spec spec = {.q = chords <= 5 ? 6 : 4, .traces = 1, .powers = {2 * chords}};
    fmpq_poly_t moment;
    fmpz_poly_q_t reduced;
    fmpz_poly_q_t hermite;
    fmpz_poly_q_t eta;
    fmpq_poly_init(moment);
    fmpz_poly_q_init(reduced);
    fmpz_poly_q_init(hermite);
    fmpz_poly_q_init(eta);
    ASSERT_OK(qn_moment(moment, &spec, NULL, &err));
    ASSERT_OK(qn_moment_reduce(reduced, moment, &spec, &err));
    ASSERT_OK(qn_moment_q_hermite(hermite, eta, &spec, &err));
    fmpz_poly_q_sub(hermite, hermite, reduced);
    ck_assert_int_eq(fmpz_poly_degree(hermite->den) - fmpz_poly_degree(hermite->num), 2);

    ulong expected = 8 * spec.q * spec.q * spec.q * chords * (chords - 1) * (chords - 2) / 6;
    for (ulong odd = 7; odd < 2 * chords; odd += 2)
        expected *= odd;
    fmpz_poly_scalar_mul_ui(hermite->den, hermite->den, expected);
    ck_assert(fmpz_equal(fmpz_poly_lead(hermite->num), fmpz_poly_lead(hermite->den)));
    fmpq_poly_clear(moment);
    fmpz_poly_q_clear(reduced);
    fmpz_poly_q_clear(hermite);
    fmpz_poly_q_clear(eta);
}
