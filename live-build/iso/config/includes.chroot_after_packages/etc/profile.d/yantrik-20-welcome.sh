# shellcheck shell=sh
# Greet the person at a console.
if [ -n "${PS1:-}" ] && [ "${USER:-}" = yantrik ] && [ -z "${TMUX:-}" ]; then
    yantrik welcome
fi
