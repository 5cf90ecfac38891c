#include "wick/dual.h"

static const char *names[] = {"x", "y", "z"};

static void gaussian_mean(fmpq_t mean, const dual_model *model, const fmpq_mpoly_t polynomial)
{
    fmpq_t term;
    fmpq_init(term);
    fmpq_zero(mean);
    for (slong i = 0; i < fmpq_mpoly_length(polynomial, model->ring); i++) {
        ulong exponents[3];
        fmpq_mpoly_get_term_exp_ui(exponents, polynomial, i, model->ring);
        fmpq_mpoly_get_term_coeff_fmpq(term, polynomial, i, model->ring);
        for (int v = 0; v < 3; v++)
            for (slong factor = (slong)exponents[v] - 1; factor >= 0; factor -= 2)
                fmpq_mul_si(term, term, factor);
        fmpq_add(mean, mean, term);
    }
    fmpq_clear(term);
}

void dual_init(dual_model *model, ulong n)
{
    model->n = n;
    fmpq_mpoly_ctx_init(model->ring, 3, ORD_LEX);
    fmpq_mpoly_init(model->density, model->ring);
    fmpq_mpoly_set_str_pretty(model->density, n == 6 ? "((x^2-y^2)*(y^2-z^2)*(z^2-x^2))^2" : "1",
                              names, model->ring);
    fmpq_t mass;
    fmpq_init(mass);
    gaussian_mean(mass, model, model->density);
    fmpq_mpoly_scalar_div_fmpq(model->density, model->density, mass, model->ring);
    fmpq_clear(mass);
}

void dual_clear(dual_model *model)
{
    fmpq_mpoly_clear(model->density, model->ring);
    fmpq_mpoly_ctx_clear(model->ring);
}

void dual_trace(fmpq_mpoly_t trace, const dual_model *model, ulong power)
{
    static const char *const eigenvalues[2][4] = {{"x", "x", "-x", "-x"},
                                                  {"x+y+z", "x-y-z", "-x+y-z", "-x-y+z"}};
    fmpq_mpoly_t term;
    fmpq_mpoly_init(term, model->ring);
    fmpq_mpoly_zero(trace, model->ring);
    for (int i = 0; i < 4; i++) {
        fmpq_mpoly_set_str_pretty(term, eigenvalues[model->n == 6][i], names, model->ring);
        fmpq_mpoly_pow_ui(term, term, power, model->ring);
        fmpq_mpoly_add(trace, trace, term, model->ring);
    }
    fmpq_mpoly_scalar_div_ui(trace, trace, 4, model->ring);
    fmpq_mpoly_clear(term, model->ring);
}

void dual_mean(fmpq_t mean, const dual_model *model, const fmpq_mpoly_t polynomial)
{
    fmpq_mpoly_t weighted;
    fmpq_mpoly_init(weighted, model->ring);
    fmpq_mpoly_mul(weighted, polynomial, model->density, model->ring);
    gaussian_mean(mean, model, weighted);
    fmpq_mpoly_clear(weighted, model->ring);
}

bool takes_value(const fmpq_poly_t polynomial, ulong n, const fmpq_t value)
{
    fmpz_t point;
    fmpq_t found;
    fmpz_init_set_ui(point, n);
    fmpq_init(found);
    fmpq_poly_evaluate_fmpz(found, polynomial, point);
    bool equal = fmpq_equal(found, value);
    fmpz_clear(point);
    fmpq_clear(found);
    return equal;
}
