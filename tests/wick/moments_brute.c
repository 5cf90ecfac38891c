/* Moments and weights by multiplying out Majorana operators, with Wick's theorem as the only help.
 */
#include "wick/dual.h"

#include <quench/clifford.h>
#include <quench/moments.h>

enum { MAX_N = 8, SETS = 1 << MAX_N };

typedef struct {
    unsigned subsets, subset[SETS];
    int8_t sign[SETS][SETS]; /* of psi_a psi_b against the sorted product */
    unsigned positions;
    bool ends_trace[QN_MOMENT_MAX_POWER];
    const uint8_t *word; /* one pairing, or NULL for all */
    unsigned chosen[QN_MOMENT_MAX_POWER];
} algebra;

static algebra *algebra_new(ulong q, ulong n)
{
    algebra *clifford = g_new0(algebra, 1);
    for (unsigned a = 0; a < 1U << n; a++) {
        if ((ulong)__builtin_popcount(a) == q)
            clifford->subset[clifford->subsets++] = a;
        for (unsigned b = 0; b < 1U << n; b++) {
            qn_sites product;
            clifford->sign[a][b] =
                (int8_t)qn_majorana_product(&product, (qn_sites){{a}}, (qn_sites){{b}});
        }
    }
    return clifford;
}

static void add_trace(algebra *clifford, ulong power)
{
    clifford->positions += (unsigned)power;
    clifford->ends_trace[clifford->positions - 1] = true;
}

static slong sum_from(algebra *clifford, unsigned position, unsigned product, uint32_t open);

static slong put(algebra *clifford, unsigned position, unsigned product, uint32_t open,
                 unsigned subset)
{
    if (clifford->ends_trace[position] && product != subset)
        return 0;
    clifford->chosen[position] = subset;
    return clifford->sign[product][subset] *
           sum_from(clifford, position + 1, product ^ subset, open);
}

/* `open` holds the positions that still lack a partner. */
static slong sum_from(algebra *clifford, unsigned position, unsigned product, uint32_t open)
{
    if (position == clifford->positions)
        return 1;
    slong sum = 0;
    unsigned waiting = 0;
    for (uint32_t rest = open; rest != 0; rest &= rest - 1, waiting++) {
        int start = __builtin_ctz(rest);
        if (clifford->word != NULL && clifford->word[start] != clifford->word[position])
            continue;
        sum += put(clifford, position, product, open ^ 1U << start, clifford->chosen[start]);
        if (clifford->word != NULL)
            return sum;
    }
    if (position == 0) /* all subsets are alike */
        return clifford->subsets * put(clifford, 0, 0, 1, clifford->subset[0]);
    for (unsigned i = 0; position + waiting + 2 <= clifford->positions && i < clifford->subsets;
         i++)
        sum += put(clifford, position, product, open | 1U << position, clifford->subset[i]);
    return sum;
}

/* Each chord has the phase (i^(q/2))^2. Frees the algebra. */
static void brute_force(fmpq_t value, algebra *clifford, ulong q)
{
    slong sum = sum_from(clifford, 0, 0, 0);
    fmpq_set_si(value, q / 2 * clifford->positions / 2 % 2 ? -sum : sum, 1);
    g_free(clifford);
}

static void check_moment(qn_moment_spec spec, ulong n)
{
    algebra *clifford = algebra_new(spec.q, n);
    for (size_t i = 0; i < spec.traces; i++)
        add_trace(clifford, spec.powers[i]);
    fmpq_t expected;
    fmpq_poly_t moment;
    fmpq_init(expected);
    fmpq_poly_init(moment);
    brute_force(expected, clifford, spec.q);
    for (spec.n = 0; spec.n <= n; spec.n += n) {
        const qn_context serial = {.threads = 1};
        ASSERT_OK(qn_moment(moment, &spec, &serial, &err));
        ASSERT(takes_value(moment, n, expected), "q %lu, n %lu, powers %lu, %lu, ...", spec.q, n,
               spec.powers[0], spec.powers[1]);
    }
    fmpq_clear(expected);
    fmpq_poly_clear(moment);
}

static void check_products(qn_moment_spec spec, ulong least, ulong rest, ulong n)
{
    if (rest == 0)
        check_moment(spec, n);
    spec.traces++;
    for (ulong power = least; power <= rest; power++) {
        spec.powers[spec.traces - 1] = power;
        check_products(spec, power, rest - power, n);
    }
}

TEST_LOOP(every_product_to_power_8_at_n_6_and_8, 6)
{
    qn_moment_spec spec = {.q = 2 + 2 * ((ulong)_i % 3)};
    for (ulong total = 2; total <= 8; total += 2)
        check_products(spec, 1, total, _i / 3 ? 8 : 6);
}

static void shuffle_diagram(qn_diagram *diagram, int chords, GRand *random)
{
    *diagram = (qn_diagram){.chords = (uint8_t)chords};
    for (int i = 0; i < 2 * chords; i++)
        diagram->word[i] = (uint8_t)(i / 2);
    for (int i = 1; i < 2 * chords; i++) {
        int j = g_rand_int_range(random, 0, i + 1);
        uint8_t letter = diagram->word[i];
        diagram->word[i] = diagram->word[j];
        diagram->word[j] = letter;
    }
    for (int rest = 2 * chords; rest > 0; rest -= diagram->lengths[diagram->traces++]) {
        int length = g_rand_int_range(random, 2, 2 * chords + 1);
        diagram->lengths[diagram->traces] = (uint8_t)(length + 2 > rest ? rest : length);
    }
}

TEST_LOOP(random_diagrams_of_six_chords, 30)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    ulong q = _i % 2 ? 2 : 4;
    ulong n = 5 + (ulong)_i % 4 / 2;
    qn_diagram diagram;
    shuffle_diagram(&diagram, 6, random);
    algebra *clifford = algebra_new(q, n);
    clifford->word = diagram.word;
    for (unsigned i = 0; i < diagram.traces; i++)
        add_trace(clifford, diagram.lengths[i]);
    fmpq_t expected;
    fmpq_poly_t weight;
    fmpq_init(expected);
    fmpq_poly_init(weight);
    brute_force(expected, clifford, q);
    ASSERT_OK(qn_diagram_weight(weight, &diagram, q, 0, &err));
    ck_assert(takes_value(weight, n, expected));
    fmpq_clear(expected);
    fmpq_poly_clear(weight);
}

/* Too large for brute force. A turn of the first trace changes the graph and the sweep, and a given
   n changes the arithmetic, but neither may change the weight. */
TEST_LOOP(large_diagrams_keep_their_weight_when_turned, 60)
{
    static const ulong sizes[] = {7, 12, 1001, QN_MOMENT_MAX_N};
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    ulong q = 2 + 2 * ((ulong)_i % 3);
    ulong n = sizes[_i % 4];
    qn_diagram diagram;
    shuffle_diagram(&diagram, 12 - (int)q / 2 - _i % 5, random);
    qn_diagram turned = diagram;
    for (unsigned i = 0; i < diagram.lengths[0]; i++)
        turned.word[i] = diagram.word[(i + 1) % diagram.lengths[0]];

    fmpq_poly_t weight;
    fmpq_t value;
    fmpq_poly_init(weight);
    fmpq_init(value);
    ASSERT_OK(qn_diagram_weight(weight, &turned, q, n, &err));
    fmpq_poly_get_coeff_fmpq(value, weight, 0);
    ASSERT_OK(qn_diagram_weight(weight, &diagram, q, 0, &err));
    ck_assert(takes_value(weight, n, value));
    fmpq_poly_clear(weight);
    fmpq_clear(value);
}
