/* A claim as it was written, and its instances as goals. */

#ifndef QUENCH_PROVE_CLAIM_H
#define QUENCH_PROVE_CLAIM_H

#include "prove/lower.h"

typedef struct {
    const char *name;
    const qn_range *range;
} claim_variable;

typedef struct {
    qn_statement statement;
    GPtrArray *ranges, *assumptions, *definition_trees;
    GArray *definitions;
    claim_variable variables[CLAIM_SLOTS];
    size_t variable_count;
    const qn_prove_options *options;
    GHashTable *formulas;
} parsed_claim;

/* `first_range`, if not NULL, is put before the others unless its variable has a range already.
   The claim may be cleared whether or not this succeeds. */
qn_status qn_claim_parse(parsed_claim *c, const qn_claim *text, const char *first_range,
                         const qn_prove_options *options, qn_error *err);
void qn_claim_clear(parsed_claim *c);
/* The slot of a variable, or -1. */
int qn_claim_slot(const parsed_claim *c, const char *name);
gint64 qn_options_deadline(const qn_prove_options *options);

/* For each variable, a value, or a domain inside its range, or neither. */
typedef struct {
    term value[CLAIM_SLOTS];
    const domain *narrowed[CLAIM_SLOTS];
} setting;

typedef struct {
    GArray *obligations;
    guint statement_start; /* the obligations before this one are of ranges and assumptions */
    GArray *goals;         /* one for each comparison, all with the same assumptions */
    term variables[CLAIM_SLOTS];
    guint32 wanted;
    const char *empty; /* a variable whose range is empty */
} instance;

/* The instance must be cleared whether or not this succeeds; `variables` and `wanted` are set as
   far as it came. */
qn_status qn_claim_instantiate(instance *out, const parsed_claim *c, term_store *store,
                               const setting *s, qn_error *err);
void qn_instance_clear(instance *i);

/* prove.c: the work on one claim in one store. */
typedef struct {
    const parsed_claim *claim;
    prover prover;
    qn_proof *proof;
    term witness[CLAIM_SLOTS];
    bool allows_empty; /* as a search for a constant may make a range */
} attempt;

void qn_attempt_init(attempt *a, const parsed_claim *c, qn_proof *proof, gint64 deadline);
void qn_attempt_clear(attempt *a);
/* Sets the proof. */
qn_status qn_attempt_decide(attempt *a, const setting *s, qn_error *err);

/* witness.c: whether the point refutes the claim of the attempt `data`; if so its proof is set. */
bool qn_confirm_witness(const term *point, void *data);

#endif
