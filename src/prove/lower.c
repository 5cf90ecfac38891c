#include "prove/lower.h"

#define MAX_NESTING 1000
#define MAX_SUM_NESTING 8
#define MAX_WRITTEN_OUT 20000
#define MAX_OBLIGATIONS 50000

term qn_lower_fail(lowering *l, qn_status status, const char *format, ...)
{
    if (l->status == QN_OK) {
        va_list arguments;
        va_start(arguments, format);
        g_autofree char *cause = g_strdup_vprintf(format, arguments);
        va_end(arguments);
        l->status = qn_fail(l->err, status, "%s", cause);
    }
    return qn_term_invalid(l->store);
}

void qn_lower_assume(lowering *l, condition assumed)
{
    if (assumed.f->kind != TERM_INVALID && term_is(assumed.f, assumed.signs))
        return;
    if (l->context.count == MAX_CONDITIONS)
        qn_lower_fail(l, QN_LIMIT, "more than %d assumptions", MAX_CONDITIONS - 1);
    else
        l->context.any[l->context.count++] = (condition){assumed.f, SIGN_ANY & ~assumed.signs};
}

void qn_lower_require(lowering *l, term f, int signs, const char *fault)
{
    fault = l->fault ? l->fault : fault;
    if (term_is(f, signs) || !*fault)
        return;
    obligation o = {l->context, fault};
    o.goal.any[0] = (condition){f, signs};
    if (l->obligations->len == MAX_OBLIGATIONS)
        qn_lower_fail(l, QN_LIMIT, "more than %d operations that may be undefined",
                      MAX_OBLIGATIONS);
    else
        g_array_append_val(l->obligations, o);
}

static term lower_power(lowering *l, term base, term exponent)
{
    size_t count = l->context.count;
    if (!exponent->integer && !term_is(base, SIGN_NONNEGATIVE)) {
        qn_lower_assume(l,
                        (condition){qn_term_sub(exponent, qn_term_floor(exponent)), SIGN_NONZERO});
        qn_lower_require(l, base, SIGN_NONNEGATIVE,
                         "a root or fractional power of a negative number");
        l->context.count = count;
    }
    if (!term_is(exponent, SIGN_NONNEGATIVE)) {
        qn_lower_assume(l, (condition){exponent, SIGN_NEGATIVE});
        qn_lower_require(l, base, SIGN_NONZERO, "a division by zero");
        l->context.count = count;
    }
    return qn_term_pow(base, exponent);
}

term qn_lower_with(lowering *l, const qn_expr *body, const char *const *names, const term *values,
                   size_t count)
{
    g_autofree binding *bindings = g_new(binding, count);
    const binding *locals = l->locals;
    l->locals = NULL;
    for (size_t i = 0; i < count; i++) {
        bindings[i] = (binding){names[i], values[i], l->locals};
        l->locals = &bindings[i];
    }
    term result = qn_lower_expr(l, body);
    l->locals = locals;
    return result;
}

static term look_up(const binding *scope, const char *name)
{
    while (scope && !g_str_equal(scope->name, name))
        scope = scope->outer;
    return scope ? scope->value : NULL;
}

/* NULL unless the symbol or call is the user's own. */
static term apply_definition(lowering *l, const qn_expr *use, const term *arguments)
{
    for (size_t i = l->visible; i-- > 0;) {
        const qn_expr *head = l->definitions[i].head;
        if (head->kind != use->kind || !g_str_equal(head->name, use->name))
            continue;
        if (head->count != use->count)
            return qn_lower_fail(l, QN_BAD_INPUT, "%s takes %ld argument%s", use->name, head->count,
                                 head->count == 1 ? "" : "s");
        const char *names[MAX_ARGUMENTS];
        for (slong j = 0; j < head->count; j++)
            names[j] = head->operands[j]->name;
        size_t visible = l->visible;
        l->visible = i;
        term result =
            qn_lower_with(l, l->definitions[i].body, names, arguments, (size_t)head->count);
        l->visible = visible;
        return result;
    }
    return NULL;
}

static term lower_symbol(lowering *l, const qn_expr *expr)
{
    term value = look_up(l->locals, expr->name);
    value = value ? value : look_up(l->globals, expr->name);
    value = value ? value : apply_definition(l, expr, NULL);
    if (value)
        return value;
    if (g_ascii_strcasecmp(expr->name, "pi") == 0)
        return qn_term_pi(l->store);
    if (g_str_equal(expr->name, "e"))
        return qn_term_exp(qn_term_si(l->store, 1));
    if (qn_expr_infinity(expr))
        return qn_lower_fail(l, QN_BAD_INPUT, "'%s' can only end a range or a sum", expr->name);
    return qn_lower_fail(l, QN_BAD_INPUT, "'%.40s' has no range, such as '%.40s in [0,1]'",
                         expr->name, expr->name);
}

static term lower_body(lowering *l, const qn_expr *loop, term index)
{
    binding local = {loop->operands[0]->name, index, l->locals};
    l->locals = &local;
    term body = qn_lower_expr(l, loop->operands[3]);
    l->locals = local.outer;
    return body;
}

static term write_out(lowering *l, const qn_expr *loop, term first, slong count, bool product)
{
    collector all;
    (product ? qn_product_start : qn_sum_start)(&all, l->store);
    for (slong i = 0; i < count && l->status == QN_OK; i++)
        (product ? qn_product_mul : qn_sum_add)(&all, lower_body(l, loop, qn_term_add_si(first, i)),
                                                NULL);
    return (product ? qn_product_finish : qn_sum_finish)(&all);
}

/* A product is the exponential of a sum of logarithms. */
static term lower_open_loop(lowering *l, const qn_expr *loop, term first, term last, bool product)
{
    if (l->sums == MAX_SUM_NESTING)
        return qn_lower_fail(l, QN_LIMIT, "sums are nested more than %d deep", MAX_SUM_NESTING);
    domain range = {
        .end = {qn_bounding_integer(first, false), last ? qn_bounding_integer(last, true) : NULL},
        .integer = true};
    if (qn_domain_is_empty(&range))
        return qn_term_si(l->store, product);
    term index = qn_term_variable(l->store, CLAIM_SLOTS + l->sums++, &range);
    size_t count = l->context.count;
    qn_lower_assume(l, (condition){qn_term_sub(index, first), SIGN_NONNEGATIVE});
    if (last)
        qn_lower_assume(l, (condition){qn_term_sub(last, index), SIGN_NONNEGATIVE});
    term body = lower_body(l, loop, index);
    if (product && !term_is(body, SIGN_POSITIVE)) {
        l->wanted |= first->slots | (last ? last->slots : 0);
        qn_lower_fail(l, QN_LIMIT,
                      "a product that is not written out needs plainly positive factors");
    }
    term sum = qn_term_sum(index, first, last, product ? qn_term_log(body) : body);
    l->context.count = count;
    l->sums--;
    if (term_has(sum, TERM_SUM) || sum->kind == TERM_SERIES)
        l->wanted |= first->slots | (last ? last->slots : sum->slots);
    if (sum->kind == TERM_SERIES && (sum->slots || !qn_interval_is_finite(&sum->range)))
        return qn_lower_fail(l, QN_LIMIT,
                             sum->slots
                                 ? "a sum to infinity cannot have variables besides its index, "
                                   "unless it is plainly geometric"
                                 : "a sum to infinity is not seen to converge absolutely");
    return product ? qn_term_exp(sum) : sum;
}

static term lower_loop(lowering *l, const qn_expr *loop)
{
    bool product = g_str_equal(loop->name, "prod");
    if (loop->count != 4 || loop->operands[0]->kind != QN_EXPR_SYMBOL)
        return qn_lower_fail(l, QN_BAD_INPUT, "write %s(k = FIRST, LAST, TERM)", loop->name);
    term first = qn_lower_expr(l, loop->operands[1]);
    term last =
        qn_expr_infinity(loop->operands[2]) > 0 ? NULL : qn_lower_expr(l, loop->operands[2]);
    if (first->kind == TERM_INVALID || (last && last->kind == TERM_INVALID))
        return qn_term_invalid(l->store);
    if (!first->integer || (last && !last->integer)) {
        l->wanted |= first->slots | (last ? last->slots : 0);
        return qn_lower_fail(l, QN_BAD_INPUT,
                             "the limits of %s must be whole: use floor, or integer variables",
                             loop->name);
    }
    term count = last ? qn_term_add_si(qn_term_sub(last, first), 1) : NULL;
    slong few = !count                             ? -1
                : term_is(count, SIGN_NONPOSITIVE) ? 0
                                                   : term_count(count, MAX_WRITTEN_OUT);
    if (few >= 0)
        return write_out(l, loop, first, few, product);
    return lower_open_loop(l, loop, first, last, product);
}

static term lower_application(lowering *l, const qn_expr *call)
{
    if (g_str_equal(call->name, "sum") || g_str_equal(call->name, "prod"))
        return lower_loop(l, call);
    if (call->count > MAX_ARGUMENTS)
        return qn_lower_fail(l, QN_LIMIT, "more than %d arguments", MAX_ARGUMENTS);
    g_autofree term *arguments = g_new(term, (size_t)call->count);
    for (slong i = 0; i < call->count; i++)
        arguments[i] = qn_lower_expr(l, call->operands[i]);
    term result = apply_definition(l, call, arguments);
    return result ? result : qn_lower_call(l, call->name, arguments, (size_t)call->count);
}

static term lower_node(lowering *l, const qn_expr *expr)
{
    collector all;
    switch (expr->kind) {
    case QN_EXPR_NUMBER:
        return qn_term_number(l->store, expr->value);
    case QN_EXPR_SYMBOL:
        return lower_symbol(l, expr);
    case QN_EXPR_SUM:
        qn_sum_start(&all, l->store);
        for (slong i = 0; i < expr->count; i++)
            qn_sum_add(&all, qn_lower_expr(l, expr->operands[i]), NULL);
        return qn_sum_finish(&all);
    case QN_EXPR_PRODUCT:
        qn_product_start(&all, l->store);
        for (slong i = 0; i < expr->count; i++)
            qn_product_mul(&all, qn_lower_expr(l, expr->operands[i]), NULL);
        return qn_product_finish(&all);
    case QN_EXPR_NEGATIVE:
        return qn_term_neg(qn_lower_expr(l, expr->operands[0]));
    case QN_EXPR_RECIPROCAL:
        return lower_power(l, qn_lower_expr(l, expr->operands[0]), qn_term_si(l->store, -1));
    case QN_EXPR_POWER: {
        term base = qn_lower_expr(l, expr->operands[0]);
        return lower_power(l, base, qn_lower_expr(l, expr->operands[1]));
    }
    default:
        return lower_application(l, expr);
    }
}

term qn_lower_expr(lowering *l, const qn_expr *expr)
{
    if (l->status != QN_OK)
        return qn_term_invalid(l->store);
    if (l->nesting == MAX_NESTING)
        return qn_lower_fail(l, QN_LIMIT, "the definitions are nested too deeply");
    if (expr->count && qn_store_is_spent(l->store))
        return qn_lower_fail(
            l, QN_UNDECIDED,
            "the expression is too large to write out in the time and memory allowed");
    size_t refusals = qn_store_refusals(l->store);
    l->nesting++;
    term result = lower_node(l, expr);
    l->nesting--;
    if (result->kind == TERM_INVALID && qn_store_refusals(l->store) > refusals)
        qn_lower_fail(l, QN_LIMIT, "%s", qn_store_limit(l->store));
    return result;
}
