/* Majorana operators by their definitions, for the tests to compare with. */
#ifndef QUENCH_TESTS_CLIFFORD_SLOW_H
#define QUENCH_TESTS_CLIFFORD_SLOW_H

#include <quench/termfile.h>

#include "harness.h"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(qn_terms, qn_terms_clear)

/* Sorts a word by swapping neighbours and cancels equal ones. Returns the sign. */
static inline int slow_reduce(unsigned *word, size_t *length)
{
    int sign = 1;
    for (size_t k = 0; k + 1 < *length;) {
        if (word[k] < word[k + 1]) {
            k++;
            continue;
        }
        if (word[k] == word[k + 1]) {
            *length -= 2;
            memmove(word + k, word + k + 2, (*length - k) * sizeof *word);
        } else {
            unsigned first = word[k];
            word[k] = word[k + 1];
            word[k + 1] = first;
            sign = -sign;
        }
        k = 0;
    }
    return sign;
}

/* The list as the text of its file. */
static inline char *text_of(const qn_terms *list)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    qn_terms_write(stream, list);
    fclose(stream);
    return text;
}

static inline qn_status parse_text(qn_terms *list, const char *text, qn_terms_kind kind,
                                   qn_read_options options, qn_error *err)
{
    return qn_terms_parse(list, text, strlen(text), "f", kind, &options, err);
}

#endif
