/* The library as a guest in someone's program: on its threads, and in its locale. */
#include "harness.h"

#include <locale.h>
#include <quench/hyper.h>
#include <quench/io.h>
#include <quench/learn.h>
#include <quench/moments.h>
#include <quench/perceptron.h>
#include <quench/prove.h>
#include <quench/termfile.h>

/* The main job, through its files. */
static void learn_an_instance(FILE *out, uint64_t seed)
{
    qn_terms couplings, expectations, read, learned;
    ASSERT_OK(qn_sample_syk(&couplings, 10, 4, seed, &err));
    ASSERT_OK(qn_thermal_terms(&expectations, NULL, &couplings, 0.25, NULL, &err));
    g_autofree char *text = NULL;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    qn_terms_write(file, &expectations);
    fclose(file);
    fputs(text, out);
    ASSERT_OK(qn_terms_parse(&read, text, size, "text", expectations.kind, NULL, &err));
    for (qn_learn_method method = QN_LEARN_AUTO; method <= QN_LEARN_LINEAR; method++) {
        ASSERT_OK(qn_learn(&learned, NULL, &read, 0.25, &(qn_learn_options){.method = method}, NULL,
                           &err));
        qn_terms_write(out, &learned);
        qn_terms_clear(&learned);
    }
    qn_terms_clear(&couplings);
    qn_terms_clear(&expectations);
    qn_terms_clear(&read);
}

static void find_a_moment(FILE *out)
{
    fmpq_poly_t moment;
    fmpq_poly_init(moment);
    ASSERT_OK(
        qn_moment(moment, &(qn_moment_spec){.q = 4, .traces = 1, .powers = {10}}, NULL, &err));
    fmpq_poly_fprint(out, moment);
    fmpq_poly_clear(moment);
}

static void sum_a_series(FILE *out)
{
    qqbar_ptr x = _qqbar_vec_init(3);
    for (slong i = 0; i < 3; i++)
        qqbar_set_si(x + i, i + 1);
    qn_gaussian *b = qn_gaussians_new(1);
    fmpq_set_si(b->re, 7, 3);
    qn_hyper_series series = {
        .b = b, .q = 1, .alpha = &(const fmpq){2, 1}, .degree = QN_HYPER_WHOLE};
    qn_complex value = {0};
    ASSERT_OK(qn_hyper_digits(&value, &series, x, NULL, 3, 0, 20, NULL, &err));
    fputs(value.re.decimal, out);
    qn_complex_clear(&value);
    qn_gaussians_free(b, 1);
    _qqbar_vec_clear(x, 3);
}

static void prove_claims(FILE *out)
{
    const char *const ranges[] = {"x in [0,2.5]", "y in [0,oo)", NULL};
    const char *const statements[] = {"exp(x) >= 1 + x - y", "x^2 + y^2 >= 2*x*y",
                                      "sin(x) <= 0.999 + y"};
    for (size_t i = 0; i < G_N_ELEMENTS(statements); i++) {
        qn_proof proof;
        qn_proof_init(&proof);
        ASSERT_OK(qn_prove(&proof, &(qn_claim){.statement = statements[i], .ranges = ranges}, NULL,
                           &err));
        ASSERT(proof.verdict != QN_VERDICT_UNDECIDED, "%s: %s", statements[i], proof.reason);
        fputs(qn_verdict_name(proof.verdict), out);
        qn_proof_clear(&proof);
    }
}

static void simulate_perceptrons(FILE *out, uint64_t seed)
{
    qn_perceptron_statistics found;
    ASSERT_OK(qn_perceptron_simulate(&found, &(qn_perceptron_trials){10, 40, 50, QN_FREE, seed},
                                     NULL, NULL, &err));
    fprintf(out, "%d", (int)(1e9 * found.margin));
}

/* Everything that these jobs give, as text. */
static void *run_jobs(void *seed)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    learn_an_instance(out, GPOINTER_TO_SIZE(seed));
    find_a_moment(out);
    sum_a_series(out);
    prove_claims(out);
    simulate_perceptrons(out, GPOINTER_TO_SIZE(seed));
    fclose(out);
    flint_cleanup();
    return text;
}

TEST(threads_get_what_one_would)
{
    GThread *threads[4];
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        threads[i] = g_thread_new(NULL, run_jobs, GSIZE_TO_POINTER(i));
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
        g_autofree char *together = g_thread_join(threads[i]);
        g_autofree char *alone = run_jobs(GSIZE_TO_POINTER(i));
        ck_assert(g_str_equal(together, alone));
    }
}

static void run_command(const char *format, const char *directory)
{
    g_autofree char *quoted = g_shell_quote(directory);
    g_autofree char *command = g_strconcat(format, quoted, NULL);
    int status;
    ck_assert(g_spawn_command_line_sync(command, NULL, NULL, &status, NULL) && status == 0);
}

TEST(a_decimal_comma_changes_nothing)
{
    g_autofree char *plain = run_jobs(NULL);
    g_autofree char *directory = g_dir_make_tmp(NULL, NULL);
    g_autofree char *locale = g_build_filename(directory, "de_DE", NULL);
    run_command("localedef -i de_DE -f ISO-8859-1 ", locale);
    g_setenv("LOCPATH", directory, TRUE);
    ck_assert_ptr_nonnull(setlocale(LC_NUMERIC, "de_DE"));
    g_unsetenv("LOCPATH");
    run_command("rm -r ", directory);
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    g_autofree char *german = run_jobs(NULL);
    setlocale(LC_NUMERIC, "C");
    ck_assert(g_str_equal(plain, german));
}
