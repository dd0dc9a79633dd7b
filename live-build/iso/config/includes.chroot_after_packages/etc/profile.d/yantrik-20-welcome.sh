# shellcheck shell=sh
# Greet the person at a console, once the services have started or failed.
if [ -n "${PS1:-}" ] && [ "${USER:-}" = yantrik ] && [ -z "${TMUX:-}" ]; then
    if [ "$(systemctl is-system-running)" = starting ]; then
        echo "Waiting for the services to start (Ctrl-C skips this)..."
        timeout --foreground 600 systemctl is-system-running --wait >/dev/null
    fi
    yantrik welcome
fi
