# shellcheck shell=bash
# A serial line carries neither the terminal's size nor its kind, so ask the terminal.
if [ -n "${BASH:-}" ] && [ -n "${PS1:-}" ] && tty | grep -q '^/dev/ttyS'; then
    if IFS='[;' read -rs -t 2 -d R -p $'\e7\e[999;999H\e[6n\e8' _ rows columns; then
        stty rows "$rows" columns "$columns"
        export TERM=xterm-256color
    fi
    unset rows columns
fi
