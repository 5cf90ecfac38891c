# The rules are here; each file in am/ lists the sources, tools, tables and tests of one area.

ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_GNU_SOURCE -DQN_DATA_DIR='"$(pkgdatadir)"' \
	-I$(srcdir)/include -I$(srcdir)/src -I$(srcdir)/tests -Isrc \
	$(FLINT_CFLAGS) $(LIBRARY_CFLAGS) $(PROGRAM_CFLAGS) $(CHECK_CFLAGS)
AM_CFLAGS = -std=gnu11 -fvisibility=hidden $(OPENMP_CFLAGS) $(WARNING_CFLAGS)
AM_YFLAGS = -d -Wno-yacc

# The program and the tests link the objects directly: they start faster, and see internal functions.
noinst_LTLIBRARIES = libinternal.la
libinternal_la_SOURCES =
libinternal_la_LIBADD = $(LIBRARY_LIBS)
LDADD = libinternal.la

lib_LTLIBRARIES = libquench.la
libquench_la_SOURCES =
libquench_la_LIBADD = libinternal.la
libquench_la_LDFLAGS = -version-info 1:0:0 -no-undefined -export-symbols-regex '^qn_'
pkginclude_HEADERS =
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = quench.pc

bin_PROGRAMS = quench
quench_SOURCES =
quench_LDADD = libinternal.la $(PROGRAM_LIBS)

# A tool NAME is `cli_tool_NAME` in src/cli/NAME.c, with the page man/quench-NAME.1.in.
TOOL_PAGES =
TOOLS = $(TOOL_PAGES:man/quench-%.1=%)
dist_pkgdata_DATA =
dist_doc_DATA = README.md NEWS
dist_man_MANS =
nodist_man1_MANS = man/quench.1 $(TOOL_PAGES)

noinst_PROGRAMS =
check_PROGRAMS =
check_LTLIBRARIES = tests/libharness.la
tests_libharness_la_SOURCES = tests/harness.c tests/harness.h
tests_libharness_la_LIBADD = $(CHECK_LIBS)
TEST_LIBS = tests/libharness.la libinternal.la
TRANSCRIPTS =
TESTS = $(check_PROGRAMS) $(TRANSCRIPTS) $(nodist_man1_MANS)
LOG_COMPILER = $(SHELL) $(srcdir)/tests/run.sh
AM_TESTS_ENVIRONMENT = export PATH='$(abs_builddir)':"$$PATH" QUENCH_SOURCE='$(abs_srcdir)' \
	QUENCH_BUILD='$(abs_builddir)' PYTHON='$(PYTHON)' COMPILE='$(CC) $(FLINT_CFLAGS)' \
	OPENBLAS_NUM_THREADS=1 \
	LSAN_OPTIONS='print_suppressions=0:suppressions=$(abs_srcdir)/tests/leaks.supp';

# Programs that time library calls, for `make bench`.
EXTRA_PROGRAMS =
BUILT_SOURCES = src/cli/tool_list.h
CLEANFILES = src/cli/tool_list.h $(nodist_man1_MANS) $(EXTRA_PROGRAMS)
DISTCLEANFILES = quench-data
EXTRA_DIST = $(TRANSCRIPTS) $(nodist_man1_MANS:.1=.1.in) man/options.awk tests/run.sh \
	tests/transcript.py tests/leaks.supp

include am/core.am
include am/terms.am
include am/diagrams.am
include am/series.am
include am/gibbs.am
include am/jack.am
include am/hyper.am
include am/capacity.am
include am/prove.am
include am/claims.am
include am/release.am
include am/maintainer.am

# BUILT_SOURCES does not serve a target that is named, as in `make quench`.
$(quench_OBJECTS) $(libinternal_la_OBJECTS): | $(BUILT_SOURCES)

src/cli/tool_list.h: Makefile
	$(AM_V_GEN)$(MKDIR_P) src/cli && printf 'TOOL(%s)\n' $(TOOLS) >$@

# A page's options, and the list of tools, come from the tables that --help prints.
man/quench-%.1: man/quench-%.1.in man/options.awk quench$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) man && ./quench $* --list-options | \
		$(AWK) -f $(srcdir)/man/options.awk - $< >$@

man/quench.1: man/quench.1.in man/options.awk quench$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) man && { ./quench --list-options && ./quench --list-tools; } | \
		$(AWK) -f $(srcdir)/man/options.awk - $< >$@

.DELETE_ON_ERROR:
.PRECIOUS: test-suite.log
