# shellcheck shell=bash
# Show the brain's urges at the prompt, in bash or zsh. It reads one small file, and starts a
# program only if that says there is a reason to.
_yantrik_notices() {
    local before=$? ring='' uid='' bell=${_yantrik_doorbell:-/run/yantrik/brain/doorbell}
    [ ! -r "$bell" ] || read -r ring uid <"$bell"
    # An agent's shell is not the person's.
    [ "$uid" = "$EUID" ] && [ -z "${YANTRIK_TOKEN+set}" ] || return "$before"
    [ "$SECONDS" -ge "${_yantrik_resumes:-0}" ] || return "$before"
    case $ring in
        new | urgent) ;;
        # Now and then, say that the person is here: only that time counts as ignoring.
        waiting) [ $((SECONDS - ${_yantrik_called:-0})) -ge 120 ] || return "$before" ;;
        *) return "$before" ;;
    esac
    _yantrik_called=$SECONDS
    # A brain that hangs must not hold up every prompt.
    yantrik brain prompt 2>/dev/null || _yantrik_resumes=$((SECONDS + 60))
    return "$before"
}

if [ -n "${ZSH_VERSION:-}" ]; then
    precmd_functions+=(_yantrik_notices)
else
    PROMPT_COMMAND+=(_yantrik_notices)
fi
