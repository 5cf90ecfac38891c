/* The layout of a tape, shared by its two evaluators. */

#ifndef QUENCH_PROVE_TAPE_H
#define QUENCH_PROVE_TAPE_H

#include "prove/evaluate.h"

typedef struct tape_step {
    term term;
    struct tape_step **parts; /* NULL for the index and the body of a sum */
    interval value;
    slong prec; /* of the value, which a constant keeps from one run to the next */
    arb_poly_t series;
} tape_step;

struct tape {
    tape_step *steps;
    size_t length;
    tape_step **roots;
};

/* Sets the value of a step from those of its parts. */
void qn_tape_step_enclose(tape_step *step, slong prec);

#endif
