/* One value as text, CSV or LaTeX. */
#include "cli/frame/render.h"

#include <quench/expr.h>
#include <string.h>

#define LONGEST_INLINE_LIST 16

static const char *member(const json_t *number, const char *key)
{
    return json_string_value(json_object_get(number, key));
}

static bool is_number(const json_t *value)
{
    return member(value, "exact") || member(value, "decimal");
}

static bool is_complex(const json_t *value)
{
    return json_object_size(value) == 2 && json_object_get(value, "re") &&
           json_object_get(value, "im");
}

bool cell_fits(const json_t *value)
{
    if (json_is_object(value))
        return is_number(value) || is_complex(value) || json_object_size(value) == 0;
    size_t index;
    const json_t *item;
    json_array_foreach (value, index, item)
        if (json_is_object(item) || json_is_array(item) || json_is_real(item) ||
            (json_is_string(item) && index >= LONGEST_INLINE_LIST))
            return false;
    return true;
}

static char *csv_quoted(const char *text)
{
    if (!strpbrk(text, ",\"\r\n"))
        return g_strdup(text);
    GString *quoted = g_string_new(text);
    g_string_replace(quoted, "\"", "\"\"", 0);
    g_string_prepend_c(quoted, '"');
    return g_string_free(g_string_append_c(quoted, '"'), FALSE);
}

static char *latex_escaped(const char *text)
{
    static const char *const spelt[128] = {['\\'] = "\\textbackslash{}",
                                           ['^'] = "\\textasciicircum{}",
                                           ['~'] = "\\textasciitilde{}",
                                           ['<'] = "\\textless{}",
                                           ['>'] = "\\textgreater{}",
                                           ['|'] = "\\textbar{}",
                                           ['['] = "{[}",
                                           ['*'] = "{*}",
                                           ['\n'] = " "};
    GString *escaped = g_string_new(NULL);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < 128 && spelt[*c])
            g_string_append(escaped, spelt[*c]);
        else
            g_string_append_printf(escaped, strchr("#$%&_{}", *c) ? "\\%c" : "%c", *c);
    }
    return g_string_free(escaped, FALSE);
}

char *cell_escape(const cli *c, const char *text)
{
    if (c->format == CLI_LATEX)
        return latex_escaped(text);
    if (c->format != CLI_CSV)
        return g_strdup(text);
    /* A spreadsheet would run these as formulas. */
    g_autofree char *inert = g_strconcat(*text && strchr("=+-@\t\r", *text) ? "'" : "", text, NULL);
    return csv_quoted(inert);
}

static char *latex_decimal(const char *decimal)
{
    const char *e = strchr(decimal, 'e');
    if (!e)
        return g_strdup(decimal);
    const char *digits = e + 1 + strspn(e + 1, "+-0");
    return g_strdup_printf("%.*s \\times 10^{%s%s}", (int)(e - decimal), decimal,
                           e[1] == '-' ? "-" : "", *digits ? digits : "0");
}

static char *latex_exact(const char *exact)
{
    qn_expr *expr;
    if (qn_expr_parse(&expr, exact, NULL) != QN_OK) {
        g_autofree char *escaped = latex_escaped(exact);
        return g_strdup_printf("\\texttt{%s}", escaped);
    }
    char *latex = qn_expr_latex(expr);
    qn_expr_free(expr);
    return latex;
}

static char *spell_decimal(const cli *c, const char *decimal)
{
    return c->format == CLI_LATEX ? latex_decimal(decimal) : g_strdup(decimal);
}

static char *spell_exact(const cli *c, const char *exact)
{
    return c->format == CLI_LATEX ? latex_exact(exact) : g_strdup(exact);
}

int cell_double_digits(double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.15g", value), NULL) == value ? 15
                                                                                             : 17;
}

/* A machine float; CSV is data, and keeps every digit. */
static char *spell_double(const cli *c, double value)
{
    int digits =
        c->format == CLI_CSV || c->digits > 15 ? cell_double_digits(value) : (int)c->digits;
    g_autofree char *decimal = g_strdup_printf("%.*g", digits, value);
    return spell_decimal(c, decimal);
}

static char *spell_main(const cli *c, const json_t *number)
{
    const char *decimal = member(number, "decimal"), *radius = member(number, "radius");
    if (!decimal)
        return spell_exact(c, member(number, "exact"));
    if (!g_str_equal(decimal, "0") || !radius || g_str_equal(radius, "0") || c->format == CLI_CSV)
        return spell_decimal(c, decimal);
    g_autofree char *spelt = spell_decimal(c, radius);
    return g_strdup_printf(c->format == CLI_LATEX ? "(0 \\pm %s)" : "(0 +/- %s)", spelt);
}

static char *spell_real(const cli *c, const json_t *number, cell_part part)
{
    if (json_is_integer(number) && part == PART_MAIN)
        return g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(number));
    if (json_is_real(number) && part == PART_MAIN)
        return spell_double(c, json_real_value(number));
    if (!is_number(number))
        return NULL;
    if (part == PART_MAIN)
        return spell_main(c, number);
    if (part == PART_STDERR) {
        const json_t *error = json_object_get(number, "stderr");
        return json_is_string(error) ? spell_decimal(c, json_string_value(error))
                                     : spell_real(c, error, PART_MAIN);
    }
    const char *exact = member(number, "exact"), *decimal = member(number, "decimal");
    return exact && decimal && !g_str_equal(exact, decimal) ? spell_exact(c, exact) : NULL;
}

static char *spell_complex(const cli *c, const json_t *z, cell_part part)
{
    const json_t *re = json_object_get(z, "re"), *im = json_object_get(z, "im");
    g_autofree char *real = spell_real(c, re, part);
    g_autofree char *imaginary = spell_real(c, im, part);
    if (part == PART_EXACT && (real || imaginary) && member(re, "exact") && member(im, "exact")) {
        g_autofree char *exact =
            g_strdup_printf("%s + (%s)*I", member(re, "exact"), member(im, "exact"));
        return spell_exact(c, exact);
    }
    if (!real || !imaginary)
        return NULL;
    if (json_is_object(im) && !member(im, "decimal"))
        return g_strdup_printf("%s + (%s)%s", real, imaginary, c->format == CLI_LATEX ? "i" : "*I");
    return g_strdup_printf("%s%s%si", real, imaginary[0] == '-' ? "" : "+", imaginary);
}

static char *spell_words(const json_t *value)
{
    if (json_is_string(value))
        return g_strdup(json_string_value(value));
    if (json_is_boolean(value))
        return g_strdup(json_is_true(value) ? "yes" : "no");
    if (json_is_integer(value))
        return g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    GString *list = g_string_new(NULL);
    size_t index;
    const json_t *item;
    json_array_foreach (value, index, item) {
        g_autofree char *words = spell_words(item);
        g_string_append_printf(list, "%s%s",
                               index == 0             ? ""
                               : json_is_string(item) ? ", "
                                                      : ",",
                               words);
    }
    return g_string_free(list, FALSE);
}

char *cell_render(const cli *c, const json_t *value, cell_part part)
{
    if (part != PART_MAIN && !json_is_object(value))
        return NULL;
    if (!json_is_number(value) && !is_number(value) && !is_complex(value)) {
        g_autofree char *words = spell_words(value);
        return part == PART_MAIN ? cell_escape(c, words) : NULL;
    }
    g_autofree char *spelt =
        is_complex(value) ? spell_complex(c, value, part) : spell_real(c, value, part);
    if (!spelt || c->format == CLI_TEXT)
        return g_steal_pointer(&spelt);
    return c->format == CLI_CSV ? csv_quoted(spelt) : g_strdup_printf("$%s$", spelt);
}
