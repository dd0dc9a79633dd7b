# shellcheck shell=sh
# The first screen's login starts the desktop. However that ends, it goes on as a text console.
if [ -n "${PS1:-}" ] && [ "${USER:-}" = yantrik ] && [ "$(tty)" = /dev/tty1 ] &&
    ! grep -qw nodesktop /proc/cmdline; then
    yantrik-desktop
fi
