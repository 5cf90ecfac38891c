/* A list of algebraic numbers or, if it has several lines, a matrix file; and a value there. */
#include <quench/jack.h>

#include <glib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static qn_status read_matrix(qn_point *point, const uint8_t *data, size_t size)
{
    int file = memfd_create("matrix", 0);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    bool written = write(file, data, size) == (ssize_t)size;
    qn_status status = written ? qn_point_read(point, path, NULL) : QN_IO_ERROR;
    close(file);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    /* Long exponents are slow by nature, and show nothing new. */
    if (!text || g_regex_match_simple("[eEdDqQ^*][-+(]*[0-9]{3}", text, G_REGEX_RAW, 0))
        return 0;
    qn_point point;
    qn_point_init(&point, 0);
    qn_status status =
        strchr(text, '\n') ? read_matrix(&point, data, size) : qn_point_parse(&point, text, NULL);
    qn_complex value = {0};
    if (status == QN_OK)
        qn_jack_at(&value, (qn_partition){(int[]){2, 1}, 2}, &(qn_jack_options){0}, &point, 15,
                   NULL, NULL);
    qn_complex_clear(&value);
    qn_point_clear(&point);
    return 0;
}
