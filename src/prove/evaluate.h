/* Numerical enclosures of terms. */

#ifndef QUENCH_PROVE_EVALUATE_H
#define QUENCH_PROVE_EVALUATE_H

#include "prove/term.h"

#include QN_ARB_HEADER(arb_poly.h)

/* A few terms laid out for repeated evaluation. */
typedef struct tape tape;

tape *qn_tape_new(const term *roots, size_t count);
void qn_tape_free(tape *t);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tape, qn_tape_free)

/* Encloses the roots up to `last`, with the variable of each slot in box[slot]. Variables whose
   slots are not in `slots` range over their domains. */
void qn_tape_run(tape *t, size_t last, const interval *box, guint32 slots, slong prec);
const interval *qn_tape_value(const tape *t, size_t root);
/* After tape_run: whether the first root is defined and analytic on all the box. */
bool qn_tape_is_smooth(const tape *t);

/* Narrows `out` by the Taylor form of the first root on x: the polynomial about the middle of x,
   plus the next coefficient taken over all of x. */
void qn_tape_taylor_form(interval *out, tape *t, const interval *x, slong order, slong prec);

/* The range of t over the domains of its variables. */
void qn_term_enclose(interval *out, term t, slong prec);
/* The same from the stored ranges of its parts. */
void qn_enclose_from_parts(interval *out, term t);
/* The Taylor series of f(u), where f is the function at the top of `like`. */
void qn_series_apply(arb_poly_t out, term like, const arb_poly_t u, slong length, slong prec);

#endif
