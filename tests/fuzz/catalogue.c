/* The reader of claim files, on any bytes. */
#include <quench/claims.h>
#include <quench/io.h>

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = NULL;
    if (qn_text_decode(&text, (const char *)data, size, "input", NULL) != QN_OK)
        return 0;
    qn_catalogue catalogue = {0};
    qn_error err;
    qn_catalogue_parse(&catalogue, text, "input", &err);
    for (size_t i = 0; i < catalogue.count; i++)
        if (!qn_catalogue_entry_matches(catalogue.entries + i, catalogue.entries[i].id))
            abort();
    qn_catalogue_clear(&catalogue);
    free(text);
    return 0;
}
