# shellcheck shell=busybox
# Replaces live-boot's function of this name, which asks on only one console.
# Prints the unlocked device, or fails if the person goes on without it.
open_luks_device() {
    local device=$1 name="persistence-${1##*/}" passphrase problem
    tell_consoles "" "Yantrik OS keeps its memory on the encrypted disk $device." \
        "To go on without it, in RAM only, just press Enter."
    while passphrase=$(ask_consoles "Passphrase for $device: ") && [ -n "$passphrase" ]; do
        tell_consoles "" "Unlocking..."
        # printf is built in, so the passphrase is in no process's arguments.
        problem=$(printf %s "$passphrase" | cryptsetup open --key-file=- \
            ${PERSISTENCE_READONLY:+--readonly} "$device" "$name" 2>&1)
        case $? in
            0) tell_consoles "Unlocked." && echo "/dev/mapper/$name" && return ;;
            2) tell_consoles "Wrong passphrase. The keyboard has the US layout here." ;;
            *) tell_consoles "Cannot unlock it: $problem" ;;
        esac
    done
    tell_consoles "" "$device stays locked."
    return 1
}

# The consoles that work. The kernel also lists a serial port that the machine does not have.
working_consoles() {
    local names name
    read -r names </sys/class/tty/console/active
    for name in $names; do
        ! stty -F "/dev/$name" >/dev/null 2>&1 || echo "/dev/$name"
    done
}

tell_consoles() {
    local console
    for console in $(working_consoles); do
        printf '%s\n' "$@" >"$console"
    done
}

# Prints the first line that is typed at any console. Fails if there is no console.
ask_consoles() {
    local consoles console line readers="" answers=/run/yantrik-answers
    consoles=$(working_consoles)
    [ -n "$consoles" ] && mkfifo -m 600 "$answers" || return
    exec 3<>"$answers"
    rm "$answers"
    for console in $consoles; do
        stty -F "$console" -echo
        ask_console "$1" <>"$console" >&0 2>&0 &
        readers="$readers $!"
    done
    IFS= read -r line <&3
    # shellcheck disable=SC2086
    kill $readers 2>/dev/null
    for console in $consoles; do
        stty -F "$console" echo
    done
    printf '%s\n' "$line"
}

ask_console() {
    local line
    # An impatient Enter from earlier in the boot is no answer.
    # shellcheck disable=SC3045 # BusyBox has -t
    while read -r -t 0 && read -r line; do :; done
    printf %s "$1"
    IFS= read -r line
    printf '%s\n' "$line" >&3
}
