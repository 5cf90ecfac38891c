/* The main function of every test program. CK_RUN_CASE=FILE runs the tests of one source file,
   named without its directory. */
#include "harness.h"

#include <glib/gstdio.h>
#include <unistd.h>

static Suite *suite;
static char *scratch;

void harness_register(const char *file, const TTest *test, int repeats)
{
    if (!suite)
        suite = suite_create("quench");
    TCase *group = tcase_create(strrchr(file, '/') ? strrchr(file, '/') + 1 : file);
    tcase_set_timeout(group, 600);
    tcase_add_loop_test(group, test, 0, repeats);
    suite_add_tcase(suite, group);
}

char *harness_file(const char *text)
{
    char *path = g_build_filename(scratch, "XXXXXX", NULL);
    close(g_mkstemp(path));
    ck_assert(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return path;
}

static void remove_scratch(void)
{
    g_autoptr(GDir) directory = g_dir_open(scratch, 0, NULL);
    for (const char *name; (name = g_dir_read_name(directory));) {
        g_autofree char *path = g_build_filename(scratch, name, NULL);
        g_remove(path);
    }
    g_rmdir(scratch);
}

int main(void)
{
    /* Tests read the tables of the build tree, not those of an installed copy. */
    g_autofree char *data = g_canonicalize_filename("quench-data", NULL);
    g_setenv("QUENCH_DATA_DIR", data, TRUE);
    scratch = g_dir_make_tmp("quench-test-XXXXXX", NULL);
    atexit(flint_cleanup_master);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    remove_scratch();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
