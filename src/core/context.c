#include <quench/core.h>

#include <config.h>
#include <glib.h>

const char *qn_version(void)
{
    return PACKAGE_VERSION;
}

void qn_progress(const qn_context *ctx, const char *task, double done, double total)
{
    if (ctx && ctx->progress)
        ctx->progress(task, done, total, ctx->progress_data);
}

char *qn_data_path(const qn_context *ctx, const char *name)
{
    const char *directory = ctx && ctx->data_dir ? ctx->data_dir : g_getenv("QUENCH_DATA_DIR");
    return g_build_filename(directory ? directory : QN_DATA_DIR, name, NULL);
}
