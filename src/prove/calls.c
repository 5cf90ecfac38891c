/* The functions of the language. Most are formulas in the few that terms are made of. */

#include "prove/lower.h"

#define MAX_FALLING_FACTORS 2000

static const struct {
    const char *name;
    term (*apply)(term);
} primitives[] = {{"exp", qn_term_exp},   {"sin", qn_term_sin},     {"cos", qn_term_cos},
                  {"atan", qn_term_atan}, {"arctan", qn_term_atan}, {"erfc", qn_term_erfc},
                  {"abs", qn_term_abs},   {"floor", qn_term_floor}, {"rgamma", qn_term_rgamma}};

/* The fault is "" where the formula is defined everywhere, and NULL to let it speak for itself. */
static const struct {
    const char *name, *formula, *fault;
} formulas[] = {
    {"sqrt", "x1^(1/2)", "a square root of a negative number"},
    {"ln", "log(x1)", NULL},
    {"log2", "log(x1)/log(2)", NULL},
    {"log10", "log(x1)/log(10)", NULL},
    {"tan", "sin(x1)/cos(x1)", "a pole of tan"},
    {"cot", "cos(x1)/sin(x1)", "a pole of cot"},
    {"sec", "1/cos(x1)", "a pole of sec"},
    {"csc", "1/sin(x1)", "a pole of csc"},
    {"asin", "2*atan(x1/(1 + sqrt(1 - x1^2)))", "asin or acos outside [-1, 1]"},
    {"acos", "Pi/2 - asin(x1)", NULL},
    {"arcsin", "asin(x1)", NULL},
    {"arccos", "acos(x1)", NULL},
    {"sinh", "(exp(x1) - exp(-x1))/2", ""},
    {"cosh", "(exp(x1) + exp(-x1))/2", ""},
    {"tanh", "1 - 2/(exp(2*x1) + 1)", ""},
    {"coth", "1 + 2/(exp(2*x1) - 1)", "the pole of coth"},
    {"sech", "1/cosh(x1)", ""},
    {"asinh", "log(x1 + sqrt(x1^2 + 1))", ""},
    {"acosh", "log(x1 + sqrt(x1 - 1)*sqrt(x1 + 1))", "acosh below 1"},
    {"atanh", "(log(1 + x1) - log(1 - x1))/2", "atanh outside (-1, 1)"},
    {"erf", "1 - erfc(x1)", ""},
    {"gamma", "1/rgamma(x1)", "a pole of gamma"},
    {"lgamma", "log(gamma(x1))", "lgamma where gamma is not positive"},
    {"factorial", "gamma(x1 + 1)", "the factorial of a negative integer"},
    {"ceil", "-floor(-x1)", ""},
};

GHashTable *qn_formulas_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)qn_expr_free);
}

/* A formula sees its arguments and none of the user's names. */
static term apply_formula(lowering *l, const char *formula, const char *fault,
                          const term *arguments, size_t count)
{
    qn_expr *tree = g_hash_table_lookup(l->formulas, formula);
    if (!tree) {
        qn_error err;
        if (qn_expr_parse(&tree, formula, &err) != QN_OK)
            return qn_lower_fail(l, err.status, "the formula of a supplied function: %s",
                                 err.message);
        g_hash_table_insert(l->formulas, g_strdup(formula), tree);
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(names, g_strdup_printf("x%zu", i + 1));

    const binding *globals = g_steal_pointer(&l->globals);
    const char *outer_fault = l->fault;
    size_t visible = l->visible;
    l->visible = 0;
    l->fault = outer_fault ? outer_fault : fault;
    term result = qn_lower_with(l, tree, (const char *const *)names->pdata, arguments, count);
    l->globals = globals;
    l->fault = outer_fault;
    l->visible = visible;
    return result;
}

static term logarithm(lowering *l, term u)
{
    qn_lower_require(l, u, SIGN_POSITIVE, "a logarithm of a number that is not positive");
    return qn_term_log(u);
}

/* At a negative integer n, the pole of gamma(n + 1) is avoided by C(n, k) = (-1)^k C(k-n-1, k). */
static term binomial_by_gammas(lowering *l, const term *arguments)
{
    term n = arguments[0], k = arguments[1];
    if (k->integer && term_is(k, SIGN_NONNEGATIVE) && term_is(n, SIGN_NEGATIVE))
        return apply_formula(l, "(-1)^x2*gamma(x2 - x1)*rgamma(x2 + 1)*rgamma(-x1)", "", arguments,
                             2);
    if (k->integer && (qn_term_add_si(n, 1)->signs & SIGN_NONPOSITIVE))
        l->wanted |= k->slots;
    return apply_formula(l, "gamma(x1 + 1)*rgamma(x2 + 1)*rgamma(x1 - x2 + 1)",
                         "a binomial of a negative integer over a number that is not whole",
                         arguments, 2);
}

/* A polynomial in n for a whole number k, and otherwise a quotient of gammas. */
static term binomial(lowering *l, const term *arguments)
{
    term n = arguments[0], k = arguments[1];
    if (!term_is_whole_number(k) || fmpq_cmp_si(k->value, MAX_FALLING_FACTORS) > 0)
        return binomial_by_gammas(l, arguments);
    if (fmpq_sgn(k->value) < 0)
        return qn_term_si(l->store, 0);
    collector product;
    qn_product_start(&product, l->store);
    qn_product_mul(&product, qn_term_rgamma(qn_term_add_si(k, 1)), NULL);
    for (slong i = 0; i < fmpz_get_si(fmpq_numref(k->value)) && !qn_store_is_spent(l->store); i++)
        qn_product_mul(&product, qn_term_add_si(n, -i), NULL);
    term result = qn_product_finish(&product);
    return qn_store_is_spent(l->store) ? qn_lower_fail(l, QN_UNDECIDED, "a binomial is too large")
                                       : result;
}

/* max(a, b) = (a + b + |a - b|)/2, and min has the other sign. */
static term extreme(const term *arguments, size_t count, slong sign)
{
    term result = arguments[0];
    for (size_t i = 1; i < count; i++) {
        term gap = qn_term_scale_si(qn_term_abs(qn_term_sub(result, arguments[i])), sign, 1);
        result = qn_term_scale_si(qn_term_add(qn_term_add(result, arguments[i]), gap), 1, 2);
    }
    return result;
}

static term supplied(lowering *l, const char *name, const term *arguments, size_t count)
{
    const fmpq *constants[MAX_ARGUMENTS];
    guint32 slots = 0;
    for (size_t i = 0; i < count; i++) {
        constants[i] = arguments[i]->kind == TERM_NUMBER ? arguments[i]->value : NULL;
        slots |= arguments[i]->slots;
    }
    g_autofree char *formula = NULL;
    qn_error err = {0};
    const qn_prove_options *options = l->options;
    qn_status status =
        options && options->supplier && l->status == QN_OK
            ? options->supplier(&formula, name, constants, count, options->supplier_data, &err)
            : QN_OK;
    if (status != QN_OK) {
        l->wanted |= slots;
        return qn_lower_fail(l, status, "%s", err.message);
    }
    if (!formula)
        return qn_lower_fail(l, QN_BAD_INPUT, "unknown function '%.40s'", name);
    return apply_formula(l, formula, NULL, arguments, count);
}

static bool takes(lowering *l, const char *name, size_t count, size_t expected)
{
    if (count != expected)
        qn_lower_fail(l, QN_BAD_INPUT, "%s takes %zu argument%s", name, expected,
                      expected > 1 ? "s" : "");
    return count == expected;
}

term qn_lower_call(lowering *l, const char *name, const term *arguments, size_t count)
{
    term invalid = qn_term_invalid(l->store);
    for (size_t i = 0; i < G_N_ELEMENTS(primitives); i++)
        if (g_str_equal(name, primitives[i].name))
            return takes(l, name, count, 1) ? primitives[i].apply(arguments[0]) : invalid;
    for (size_t i = 0; i < G_N_ELEMENTS(formulas); i++)
        if (g_str_equal(name, formulas[i].name))
            return takes(l, name, count, 1)
                       ? apply_formula(l, formulas[i].formula, formulas[i].fault, arguments, 1)
                       : invalid;
    if (g_str_equal(name, "log"))
        return takes(l, name, count, 1) ? logarithm(l, arguments[0]) : invalid;
    if (g_str_equal(name, "binomial"))
        return takes(l, name, count, 2) ? binomial(l, arguments) : invalid;
    if (g_str_equal(name, "max") || g_str_equal(name, "min"))
        return extreme(arguments, count, g_str_equal(name, "max") ? 1 : -1);
    return supplied(l, name, arguments, count);
}
