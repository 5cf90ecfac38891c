/* The patterns reader, the row reader under it, and the solver on whatever they accept. */
#include <quench/perceptron.h>

#include <glib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int file = memfd_create("input", 0);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    qn_patterns *patterns;
    if (write(file, data, size) == (ssize_t)size &&
        qn_patterns_read(&patterns, path, NULL) == QN_OK) {
        qn_perceptron found;
        qn_perceptron_solve(&found, patterns, size % 2 ? QN_FREE : QN_REAL_CONSTRAINED, NULL, NULL);
        qn_perceptron_clear(&found);
        qn_patterns_free(patterns);
    }
    close(file);
    return 0;
}
