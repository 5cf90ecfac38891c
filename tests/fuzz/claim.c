/* The grammar and the prover. The first line is read as a number, an expression and a statement,
   and the other lines are its ranges. */
#include <quench/prove.h>

#include <glib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", 8);
    if (!lines[0])
        return 0;

    qn_expr *expr = NULL;
    if (qn_expr_parse(&expr, lines[0], NULL) == QN_OK) {
        fmpq_t re, im;
        fmpq_init(re);
        fmpq_init(im);
        qn_expr_gaussian(re, im, expr, NULL);
        fmpq_clear(re);
        fmpq_clear(im);
        g_free(qn_expr_latex(expr));
        qn_expr_free(expr);
    }

    qn_proof proof;
    qn_proof_init(&proof);
    const qn_claim claim = {lines[0], (const char *const *)lines + 1, NULL, NULL};
    qn_prove(&proof, &claim, &(qn_prove_options){.timeout = 0.02}, NULL);
    qn_proof_clear(&proof);
    return 0;
}
