/* The first line is a polynomial; the rest, if any, is its covariance file. */
#include <quench/gaussian.h>

#include <glib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    char *rows = text;
    strsep(&rows, "\n");
    /* High and nested powers are slow by nature, and show nothing new. */
    if (g_regex_match_simple("(\\^|\\*\\*)(?![0-4] *([-+/)]|$))|(\\) *(\\^|\\*\\*).*){2}", text, 0,
                             0))
        return 0;

    const int file = memfd_create("covariance", 0);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    const bool has_rows = rows && write(file, rows, strlen(rows)) > 0;
    qn_covariance covariance;
    qn_complex value = {0};
    qn_covariance_init(&covariance);
    if (!has_rows || qn_covariance_read(&covariance, path, NULL) == QN_OK)
        qn_gaussian_expectation(&value, text, has_rows ? &covariance : NULL, NULL, 15, NULL);
    qn_complex_clear(&value);
    qn_covariance_clear(&covariance);
    close(file);
    return 0;
}
