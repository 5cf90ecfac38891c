#!/bin/sh
# Runs one test of `make check`: a Check program, or a file of commands and their output.
case $1 in
*.t | *.1 | *.3 | *.5 | *.md) exec "$PYTHON" "$QUENCH_SOURCE/tests/transcript.py" "$1" ;;
*) exec "$1" ;;
esac
