# shellcheck shell=bash
# The guest's end of the driver. It arrives as a systemd credential, so the image holds no hook.
# Reads a command in base64 on each line; answers "status,stdout,stderr", the last two in base64.
[ ! -t 0 ] || stty raw -echo clocal
out=$(mktemp -d -p /run)
printf '\6'
while read -r command; do
    # Fresh files, since something that the last command left running may still write to them.
    rm -f "$out"/*
    base64 -d <<<"$command" >"$out/command"
    bash "$out/command" </dev/null >"$out/1" 2>"$out/2"
    echo "$?,$(base64 -w 0 "$out/1"),$(base64 -w 0 "$out/2")"
done
