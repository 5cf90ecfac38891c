/* Sums and products of expansions. */

#include "prove/expansion.h"

#include "prove/constant.h"

void qn_frame_init(frame *f, term_store *store, slong start_bits, size_t order)
{
    *f = (frame){.store = store, .start_bits = start_bits, .order = order};
    for (int i = 0; i < LEVELS; i++)
        f->one.power[i] = qn_term_si(store, 0);
    f->owned = g_ptr_array_new_with_free_func(g_free);
}

void qn_frame_clear(frame *f)
{
    g_ptr_array_unref(f->owned);
}

static gint largest_first(gconstpointer a, gconstpointer b, gpointer f)
{
    return qn_monomial_compare(f, &((const summand *)b)->monomial, &((const summand *)a)->monomial);
}

static bool is_remainder(term coefficient)
{
    return term_uses(coefficient, SLOT_BOUNDED);
}

/* The summands, all together, as a multiple of the first monomial. */
static summand absorb(frame *f, const summand *first, size_t count)
{
    interval range;
    qn_interval_init(&range);
    qn_summands_range(&range, f, first, count, &first->monomial);
    summand remainder = {qn_term_bounded(f->store, &range), first->monomial};
    qn_interval_clear(&range);
    return remainder;
}

const expansion *qn_expansion_of(frame *f, const summand *summands, size_t count, bool truncate)
{
    if (qn_store_is_spent(f->store))
        return NULL;
    g_autoptr(GArray) sorted = g_array_sized_new(FALSE, FALSE, sizeof(summand), (guint)count);
    g_array_append_vals(sorted, summands, (guint)count);
    g_array_sort_with_data(sorted, largest_first, f);

    summand *s = (summand *)sorted->data;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + 1 < count && qn_monomial_compare(f, &s[i].monomial, &s[i + 1].monomial) == 0)
            s[i + 1].coefficient = qn_term_add(s[i].coefficient, s[i + 1].coefficient);
        else if (s[i].coefficient->kind == TERM_INVALID)
            return NULL;
        else if (qn_evident_signs(s[i].coefficient) != SIGN_ZERO)
            s[kept++] = s[i];
    }
    for (size_t i = 0; truncate && i + 1 < kept; i++) {
        if (i + 1 == f->order || is_remainder(s[i].coefficient)) {
            s[i] = absorb(f, s + i, kept - i);
            kept = i + 1;
        }
    }
    if (f->unordered)
        return NULL;

    expansion *result = g_malloc(sizeof *result + kept * sizeof(summand));
    result->length = kept;
    for (size_t i = 0; i < kept; i++)
        result->summands[i] = s[i];
    g_ptr_array_add(f->owned, result);
    return result;
}

const expansion *qn_expansion_constant(frame *f, term c)
{
    return qn_expansion_of(f, &(summand){c, f->one}, 1, false);
}

const expansion *qn_expansion_join(frame *f, const expansion *a, const expansion *b, bool truncate)
{
    if (!a || !b)
        return NULL;
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(summand));
    g_array_append_vals(all, a->summands, (guint)a->length);
    g_array_append_vals(all, b->summands, (guint)b->length);
    return qn_expansion_of(f, (summand *)all->data, all->len, truncate);
}

const expansion *qn_expansion_add(frame *f, const expansion *a, const expansion *b)
{
    return qn_expansion_join(f, a, b, true);
}

const expansion *qn_expansion_scale(frame *f, const expansion *a, term factor)
{
    if (!a)
        return NULL;
    g_autofree summand *scaled = g_memdup2(a->summands, a->length * sizeof(summand));
    for (size_t i = 0; i < a->length; i++)
        scaled[i].coefficient = qn_term_mul(scaled[i].coefficient, factor);
    return qn_expansion_of(f, scaled, a->length, false);
}

const expansion *qn_expansion_mul(frame *f, const expansion *a, const expansion *b)
{
    if (!a || !b)
        return NULL;
    g_autofree summand *products = g_new(summand, a->length * b->length);
    size_t count = 0;
    for (const summand *x = a->summands; x < a->summands + a->length; x++)
        for (const summand *y = b->summands; y < b->summands + b->length; y++)
            products[count++] = (summand){qn_term_mul(x->coefficient, y->coefficient),
                                          qn_monomial_mul(f, &x->monomial, &y->monomial, 1)};
    return qn_expansion_of(f, products, count, true);
}

int qn_expansion_signs(frame *f, const expansion *a)
{
    if (!a || a->length == 0)
        return a ? SIGN_ZERO : SIGN_ANY;
    interval range;
    qn_interval_init(&range);
    qn_summands_range(&range, f, a->summands, a->length, &a->summands[0].monomial);
    int signs = qn_signs_of_interval(&range);
    qn_interval_clear(&range);
    return signs;
}
