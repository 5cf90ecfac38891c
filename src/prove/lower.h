/* From the trees of the grammar to terms. Each partial operation leaves an obligation: the goal
   that its operands are in its domain. */

#ifndef QUENCH_PROVE_LOWER_H
#define QUENCH_PROVE_LOWER_H

#include "prove/goal.h"

#include <quench/prove.h>

typedef struct {
    goal goal;
    const char *fault; /* what goes wrong if it fails: "a division by zero" */
} obligation;

typedef struct binding {
    const char *name;
    term value;
    const struct binding *outer;
} binding;

/* `name = body` or `name(parameters) = body`. */
typedef struct {
    const qn_expr *head, *body;
} definition;

/* The formulas of built-in and supplied functions, parsed once each. */
GHashTable *qn_formulas_new(void);

typedef struct {
    term_store *store;
    const qn_prove_options *options;
    GHashTable *formulas;
    const definition *definitions;
    size_t visible; /* how many of them may be used here */
    const binding *globals, *locals;

    goal context;        /* its conditions after the first excuse an obligation */
    GArray *obligations; /* inner ones first */
    const char *fault;   /* of the built-in formula being lowered; "" if it cannot fail */
    guint32 wanted;      /* variables that stand where a number would be better */
    const char *empty;
    int sums, nesting;

    qn_status status;
    qn_error *err;
} lowering;

/* After a failure, which is kept in l->status, the result is the invalid term. */
term qn_lower_expr(lowering *l, const qn_expr *expr);
term qn_lower_fail(lowering *l, qn_status status, const char *format, ...) QN_PRINTF(3);
/* Makes the condition one of the assumptions of all that follows. */
void qn_lower_assume(lowering *l, condition assumed);
void qn_lower_require(lowering *l, term f, int signs, const char *fault);
/* Lowers the body with the names bound to the values, and with no other local names. */
term qn_lower_with(lowering *l, const qn_expr *body, const char *const *names, const term *values,
                   size_t count);

/* calls.c: a built-in or supplied function. */
#define MAX_ARGUMENTS 64
term qn_lower_call(lowering *l, const char *name, const term *arguments, size_t count);

#endif
