/* Any file of terms. The first byte picks the options; what is read must survive being written. */
#include <quench/termfile.h>

#include <glib.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_again(const qn_terms *list)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    qn_terms_write(stream, list);
    fclose(stream);
    qn_terms again;
    if (qn_terms_parse(&again, text, size, "again", list->kind, NULL, NULL) == QN_OK &&
        (again.count != list->count || again.n != list->n))
        abort();
    qn_terms_clear(&again);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    g_autoptr(GString) file = g_string_new_len((const char *)data + 1, (gssize)size - 1);
    qn_read_options options = {.convention = (qn_convention)(data[0] / 2 % 6),
                               .n = data[0] & 64 ? 8 : 0,
                               .shots = data[0] & 128 ? 100 : 0};
    qn_terms list;
    if (qn_terms_parse(&list, file->str, file->len, "input", (qn_terms_kind)(data[0] % 2), &options,
                       NULL) == QN_OK)
        read_again(&list);
    qn_terms_clear(&list);
    return 0;
}
