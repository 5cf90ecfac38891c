/* Exact numbers in base ten, appended to a string. */
#ifndef QUENCH_CORE_DIGITS_H
#define QUENCH_CORE_DIGITS_H

#include <quench/core.h>

#include <glib.h>

void qn_append_fmpz(GString *text, const fmpz_t x);

/* "p/q", or "p" for a whole number. */
void qn_append_fmpq(GString *text, const fmpq_t x);

#endif
