/* Check tests that register themselves, so that none can be written and never run. */
#ifndef QUENCH_TESTS_HARNESS_H
#define QUENCH_TESTS_HARNESS_H

#include <quench/core.h>

#include <check.h>
#include <glib.h>

void harness_register(const char *file, const TTest *test, int repeats);

/* A test that runs `repeats` times, with `_i` from 0. */
#define TEST_LOOP(name, repeats)                                                                   \
    static void name##_body(int _i);                                                               \
    START_TEST(name)                                                                               \
    {                                                                                              \
        name##_body(_i);                                                                           \
    }                                                                                              \
    END_TEST                                                                                       \
    __attribute__((constructor)) static void name##_register(void)                                 \
    {                                                                                              \
        harness_register(__FILE__, name, (int)(repeats));                                          \
    }                                                                                              \
    static void name##_body(G_GNUC_UNUSED int _i)

#define TEST(name) TEST_LOOP(name, 1)

/* `call` names its error `&err`. Unlike Check's own macros, these write nothing when they pass,
   which matters in a loop. */
#define ASSERT(condition, ...)                                                                     \
    do {                                                                                           \
        if (!(condition))                                                                          \
            ck_abort_msg(__VA_ARGS__);                                                             \
    } while (0)

#define ASSERT_OK(call)                                                                            \
    do {                                                                                           \
        qn_error err = {0};                                                                        \
        ASSERT((call) == QN_OK, "%s: %s", #call, err.message);                                     \
    } while (0)

#define ASSERT_FAILS(call, expected_status, words)                                                 \
    do {                                                                                           \
        qn_error err = {0};                                                                        \
        ASSERT((call) == (expected_status) && strstr(err.message, words), "%s: status %d, '%s'",   \
               #call, err.status, err.message);                                                    \
    } while (0)

/* The path of a new file with this text, in a directory that is removed after the run. */
char *harness_file(const char *text);

#endif
