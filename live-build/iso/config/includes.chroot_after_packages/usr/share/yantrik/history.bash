# shellcheck shell=bash
# Keep commands that carry a memory or a secret out of the history, which no purge reaches.
# /etc/bash.bashrc reads this file.
shopt -s extglob

# Anywhere in the line, so also after sudo, a variable or a pipe.
_yantrik_private='yantrik?(["'\''])+([ 	])@(remember|remind|correct|relate|forget|forgotten|vault|chat|conversations)'
_yantrik_private+='|yantrik+([ 	])@(brain+([ 	])observe|fix+([ 	])add|activity*--forget)'
_yantrik_private="*@($_yantrik_private|yos+([ 	])act)?([!-a-z]*)"
HISTIGNORE=${HISTIGNORE:+$HISTIGNORE:}$_yantrik_private

# HISTIGNORE judges a command of several lines by its first line alone.
_yantrik_tidy_history() {
    local status=$?
    # shellcheck disable=SC2053
    [[ $(builtin history 1) != $_yantrik_private ]] || builtin history -d -1
    return "$status"
}
PROMPT_COMMAND+=(_yantrik_tidy_history)
