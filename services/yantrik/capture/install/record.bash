# shellcheck shell=bash
# Hand each typed command to _yantrik_hook, which the block that loads this file defines.
# For bash 5.1 or later, and zsh.
[[ $- == *i* && -z ${YANTRIK_TOKEN+set} ]] || return 0

# Takes the exit status, the milliseconds, the folder and the command. A builtin and a pipe keep
# the command out of arguments and files; the subshell keeps the job out of $! and the job table.
_yantrik_send() {
    [[ -n $4 && $4 != [[:space:]]* && -z ${YANTRIK_TOKEN+set} ]] || return 0
    (builtin printf '%s\0' "$@" | _yantrik_hook &) >/dev/null 2>&1
}

if [[ -n ${ZSH_VERSION-} ]]; then
    zmodload zsh/datetime

    _yantrik_start() {
        typeset -g +x _yantrik_line="$1" _yantrik_folder="$PWD" _yantrik_started="$EPOCHREALTIME"
    }

    _yantrik_finish() {
        local code=$?
        [[ -n ${_yantrik_line-} ]] || return 0
        local -i took=$(((EPOCHREALTIME - _yantrik_started) * 1000))
        _yantrik_send "$code" "$took" "$_yantrik_folder" "$_yantrik_line"
        _yantrik_line=
    }

    autoload -Uz add-zsh-hook
    add-zsh-hook preexec _yantrik_start
    add-zsh-hook precmd _yantrik_finish
    return 0
fi

# An older bash runs only the first element of PROMPT_COMMAND.
((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)) || return 0

# Prints "NUMBER SECONDS|COMMAND".
_yantrik_last_entry() {
    HISTTIMEFORMAT='%s|' builtin history 1 2>/dev/null || :
}

# Whether the last entry was typed at the last prompt, not loaded or uncovered by `history`.
_yantrik_is_new() {
    local now=${1%%|*} was=${2%%|*}
    [[ $1 == *'|'* && $1 != "$2" ]] || return 1
    [[ $2 == *'|'* ]] || return 0
    now=${now//[!0-9 ]/} was=${was//[!0-9 ]/}
    [ "${now% *}" -le $((${was% *} + 1)) ] && [ "${now##* }" -ge "${was##* }" ]
} 2>/dev/null

# Runs before other prompt code, which may save the history or load another terminal's.
_yantrik_read() {
    local code=$? entry
    [[ -n ${_yantrik_armed-} ]] || return "$code"
    _yantrik_armed='' _yantrik_ended=${EPOCHREALTIME//[!0-9]/}
    entry=$(_yantrik_last_entry)
    _yantrik_is_new "$entry" "$_yantrik_previous" || return "$code"
    _yantrik_line=${entry#*|}
    export -n _yantrik_line
    if [[ ${HISTCONTROL-} == *yantrik-dups* && $_yantrik_line == "${_yantrik_previous#*|}" ]]; then
        builtin history -d -1
    fi
    return "$code"
}

_yantrik_arm() {
    # A repeat that bash drops looks just like a command that is hidden on purpose. So bash keeps
    # it, under a word that it does not know, and _yantrik_read drops it.
    if [[ ${HISTCONTROL-} == *ignore[db]* && ${HISTCONTROL@a} != *r* ]]; then
        HISTCONTROL=${HISTCONTROL//ignoreboth/ignorespace:ignoredups}
        HISTCONTROL=${HISTCONTROL//ignoredups/yantrik-dups}
    fi
    # PS0 is expanded only when a command is about to run. This notes the time and prints nothing.
    # shellcheck disable=SC2016
    local clock='${_yantrik_nothing[_yantrik_started=${EPOCHREALTIME//[!0-9]/}]-}'
    if shopt -q promptvars && [[ ${PS0-} != *"$clock"* ]]; then
        PS0+=$clock
    fi
    _yantrik_armed=yes _yantrik_started=0 _yantrik_line='' _yantrik_folder=$PWD
    _yantrik_previous=$(_yantrik_last_entry)
    export -n _yantrik_previous
}

_yantrik_finish() {
    local code=$? took
    _yantrik_read || : # in case PROMPT_COMMAND has been assigned to since
    if ((${_yantrik_started:-0})); then
        took=$(((_yantrik_ended - _yantrik_started) / 1000))
        ((took >= 0)) || took= # the clock was set back
        _yantrik_send "$code" "$took" "$_yantrik_folder" "$_yantrik_line"
    fi
    _yantrik_arm
    return "$code"
}

# Bash gives each element the command's own $?, $_ and PIPESTATUS. `&& :` is for `set -e`.
if [[ ${PROMPT_COMMAND[*]-} != *_yantrik_finish* ]]; then
    PROMPT_COMMAND=('_yantrik_read && :' "${PROMPT_COMMAND[@]}" '_yantrik_finish && :')
fi
