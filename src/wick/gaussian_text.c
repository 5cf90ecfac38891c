/* The expectation of a polynomial that is given as text. Each term of the outermost sum is worked
   out in a ring of its own few variables, so a long sum costs no more than its length. */
#include "wick/covariance.h"
#include "wick/polynomial.h"

#include <string.h>

#define BYTES_PER_OPERATOR 320.0

typedef struct {
    const qn_covariance *covariance;
    GPtrArray *parameters; /* their names; the last is the imaginary unit */
    GHashTable *places;    /* the name of a parameter -> its place among them, plus 1 */
    GHashTable *rows;      /* the name of a Gaussian variable -> its row of the covariance */
    fmpq_mpoly_ctx_t ring; /* of the parameters */
    fmpq_mpoly_t total;
} averager;

/* Adds the names in the tree to `seen`, and those that are new to `names`. */
static void collect_names(GPtrArray *names, GHashTable *seen, const qn_expr *expr)
{
    if (expr->kind == QN_EXPR_SYMBOL && g_hash_table_add(seen, expr->name))
        g_ptr_array_add(names, expr->name);
    for (slong i = 0; i < expr->count; i++)
        collect_names(names, seen, expr->operands[i]);
}

static GPtrArray *names_in(const qn_expr *expr)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *names = g_ptr_array_new();
    collect_names(names, seen, expr);
    return names;
}

static slong lookup(GHashTable *table, const char *name)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(table, name));
}

/* ---- Which names are random ---- */

static bool is_coupling(const char *name)
{
    int indices = 0;
    if (*name++ != 'g')
        return false;
    for (; name[0] == '_' && g_ascii_isdigit(name[1]); indices++)
        name += 1 + strspn(name + 1, G_CSET_DIGITS);
    return *name == '\0' && indices == 4;
}

static slong row_of(const qn_covariance *covariance, const char *name)
{
    for (slong i = 0; covariance && covariance->names && covariance->names[i]; i++)
        if (g_ascii_strcasecmp(covariance->names[i], name) == 0)
            return i;
    return -1;
}

static int compare_naturally(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* Takes the parameters out of `names`, which leaves the Gaussian variables in natural order. */
static void set_parameters_aside(averager *a, GPtrArray *names, const char *const *declared)
{
    bool has_couplings = false;
    for (guint i = 0; i < names->len; i++)
        has_couplings |= is_coupling(names->pdata[i]);
    g_ptr_array_sort(names, compare_naturally);
    guint kept = 0;
    for (guint i = 0; i < names->len; i++) {
        char *name = names->pdata[i];
        if (g_ascii_strcasecmp(name, "i") == 0)
            continue;
        if ((declared && g_strv_contains(declared, name)) || g_str_equal(name, "Pi") ||
            g_str_equal(name, "pi") ||
            (has_couplings && !is_coupling(name) && row_of(a->covariance, name) < 0)) {
            g_ptr_array_add(a->parameters, name);
            g_hash_table_insert(a->places, name, GUINT_TO_POINTER(a->parameters->len));
        } else {
            names->pdata[kept++] = name;
        }
    }
    g_ptr_array_set_size(names, (gint)kept);
    g_ptr_array_add(a->parameters, "I");
    g_hash_table_insert(a->places, "I", GUINT_TO_POINTER(a->parameters->len));
    g_hash_table_insert(a->places, "i", GUINT_TO_POINTER(a->parameters->len));
}

static qn_status assign_rows(averager *a, const GPtrArray *random, qn_error *err)
{
    const slong size = fmpq_mat_nrows(a->covariance->matrix);
    if (!a->covariance->names && size != random->len)
        return qn_fail(err, QN_BAD_INPUT,
                       "the covariance is for %ld variables and the polynomial has %u: name them "
                       "in a header",
                       size, random->len);
    g_autofree slong *rows = g_new0(slong, random->len);
    for (guint i = 0; i < random->len; i++) {
        char *name = random->pdata[i];
        rows[i] = a->covariance->names ? row_of(a->covariance, name) : i;
        if (rows[i] < 0)
            return qn_fail(err, QN_BAD_INPUT,
                           "'%.40s' is neither in the covariance nor declared a parameter", name);
        for (guint j = 0; j < i; j++)
            if (rows[j] == rows[i])
                return qn_fail(
                    err, QN_BAD_INPUT,
                    "'%.40s' and '%.40s' differ only in case, which the covariance ignores",
                    (char *)random->pdata[j], name);
        g_hash_table_insert(a->rows, name, GINT_TO_POINTER(rows[i]));
    }
    fmpq_mat_t part;
    qn_covariance_part_init(part, a->covariance, rows, random->len);
    const bool valid = qn_is_positive_semidefinite(part);
    fmpq_mat_clear(part);
    if (!valid)
        return qn_fail(
            err, QN_BAD_INPUT,
            "the covariance is not positive semidefinite, so no Gaussian variables have it");
    return QN_OK;
}

/* ---- One term of the sum ---- */

/* The ring of a term has its Gaussian variables, and then all the parameters. Returns how many the
   former are, and initialises `covariance` to theirs. */
static slong term_ring_init(qn_named_ring *named, fmpq_mat_t covariance, const averager *a,
                            const qn_expr *term)
{
    g_autoptr(GPtrArray) names = names_in(term);
    g_autofree slong *rows = g_new0(slong, names->len);
    slong random = 0;
    named->places = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < names->len; i++)
        if (!g_hash_table_contains(a->places, names->pdata[i])) {
            rows[random++] = a->covariance ? lookup(a->rows, names->pdata[i]) : 0;
            g_hash_table_insert(named->places, names->pdata[i], GINT_TO_POINTER(random));
        }
    for (guint i = 0; i < names->len; i++) {
        const slong place = lookup(a->places, names->pdata[i]);
        if (place > 0)
            g_hash_table_insert(named->places, names->pdata[i], GINT_TO_POINTER(random + place));
    }
    named->imaginary_unit = random + a->parameters->len - 1;
    fmpq_mpoly_ctx_init(named->ring, random + a->parameters->len, ORD_LEX);
    qn_covariance_part_init(covariance, a->covariance, rows, a->covariance ? random : 0);
    return random;
}

/* Adds a mean, which lies in the ring of a term, to the total; I^2 becomes -1 on the way. */
static void add_to_total(averager *a, bool negated, const fmpq_mpoly_t mean, slong random,
                         const qn_named_ring *named)
{
    g_autofree ulong *exponents = g_new(ulong, (gsize)fmpq_mpoly_ctx_nvars(named->ring));
    fmpq_t coefficient;
    fmpq_mpoly_t term;
    fmpq_init(coefficient);
    fmpq_mpoly_init(term, a->ring);
    for (slong i = 0; i < fmpq_mpoly_length(mean, named->ring); i++) {
        fmpq_mpoly_get_term_exp_ui(exponents, mean, i, named->ring);
        fmpq_mpoly_get_term_coeff_fmpq(coefficient, mean, i, named->ring);
        if (negated != (exponents[named->imaginary_unit] % 4 >= 2))
            fmpq_neg(coefficient, coefficient);
        exponents[named->imaginary_unit] %= 2;
        fmpq_mpoly_push_term_fmpq_ui(term, coefficient, exponents + random, a->ring);
    }
    fmpq_mpoly_sort_terms(term, a->ring);
    fmpq_mpoly_combine_like_terms(term, a->ring);
    fmpq_mpoly_add(a->total, a->total, term, a->ring);
    fmpq_mpoly_clear(term, a->ring);
    fmpq_clear(coefficient);
}

static qn_status add_term(averager *a, bool negated, const qn_expr *term, qn_error *err)
{
    qn_named_ring named;
    fmpq_mat_t covariance;
    const slong random = term_ring_init(&named, covariance, a, term);
    fmpq_mpoly_t f, g;
    fmpq_mpoly_init(f, named.ring);
    fmpq_mpoly_init(g, named.ring);
    qn_status status = qn_polynomial_halves(f, g, term, &named, err);
    if (status == QN_OK)
        status = qn_gaussian_mean_of_product(f, f, g, random, a->covariance ? covariance : NULL,
                                             named.ring, err);
    if (status == QN_OK && !fmpq_mpoly_is_zero(f, named.ring))
        add_to_total(a, negated, f, random, &named);
    fmpq_mpoly_clear(f, named.ring);
    fmpq_mpoly_clear(g, named.ring);
    fmpq_mat_clear(covariance);
    fmpq_mpoly_ctx_clear(named.ring);
    g_hash_table_unref(named.places);
    return status;
}

static qn_status add_mean(averager *a, bool negated, const qn_expr *expr, qn_error *err)
{
    if (expr->kind == QN_EXPR_NEGATIVE)
        return add_mean(a, !negated, expr->operands[0], err);
    if (expr->kind != QN_EXPR_SUM)
        return add_term(a, negated, expr, err);
    for (slong i = 0; i < expr->count; i++)
        QN_TRY(add_mean(a, negated, expr->operands[i], err));
    return QN_OK;
}

/* ---- The result ---- */

/* The coefficient of I^power in the total. A zero imaginary part is left unset. */
static void set_part(qn_number *number, const averager *a, ulong power, slong digits)
{
    const slong unit = a->parameters->len - 1;
    fmpq_mpoly_t part;
    fmpq_mpoly_init(part, a->ring);
    fmpq_mpoly_get_coeff_vars_ui(part, a->total, &unit, &power, 1, a->ring);
    if (!fmpq_mpoly_is_fmpq(part, a->ring)) {
        number->exact =
            fmpq_mpoly_get_str_pretty(part, (const char **)a->parameters->pdata, a->ring);
    } else if (power == 0 || !fmpq_mpoly_is_zero(part, a->ring)) {
        fmpq_t constant;
        fmpq_init(constant);
        fmpq_mpoly_get_fmpq(constant, part, a->ring);
        qn_number_set_fmpq(number, constant, digits);
        fmpq_clear(constant);
    }
    fmpq_mpoly_clear(part, a->ring);
}

static qn_status average(qn_complex *value, const qn_expr *expr, const qn_covariance *covariance,
                         const char *const *declared, slong digits, qn_error *err)
{
    g_autoptr(GPtrArray) names = names_in(expr);
    g_autoptr(GPtrArray) parameters = g_ptr_array_new();
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) rows = g_hash_table_new(g_str_hash, g_str_equal);
    averager a = {
        .covariance = covariance, .parameters = parameters, .places = places, .rows = rows};
    set_parameters_aside(&a, names, declared);
    if (covariance)
        QN_TRY(assign_rows(&a, names, err));

    fmpq_mpoly_ctx_init(a.ring, parameters->len, ORD_LEX);
    fmpq_mpoly_init(a.total, a.ring);
    const qn_status status = add_mean(&a, false, expr, err);
    if (status == QN_OK) {
        set_part(&value->re, &a, 0, digits);
        set_part(&value->im, &a, 1, digits);
    }
    fmpq_mpoly_clear(a.total, a.ring);
    fmpq_mpoly_ctx_clear(a.ring);
    return status;
}

qn_status qn_gaussian_expectation(qn_complex *value, const char *text,
                                  const qn_covariance *covariance, const char *const *parameters,
                                  slong digits, qn_error *err)
{
    double operators = 0;
    for (const char *next = text; (next = strpbrk(next, "+-*/^")); next++)
        operators++;
    QN_TRY(qn_require_memory(operators * BYTES_PER_OPERATOR, "the parsed polynomial", err));
    qn_expr *expr = NULL;
    QN_TRY(qn_expr_parse(&expr, text, err));
    const qn_status status = average(value, expr, covariance, parameters, digits, err);
    qn_expr_free(expr);
    return status;
}
