"""Commands that wipe a disk, delete the system or the home, or exhaust the machine."""

import re

from yantrik.shell.apps.harm.programs import Run, names
from yantrik.shell.apps.harm.scope import UNKNOWN, Scope, could_be_under, parts
from yantrik.shellsyntax import unquoted

WIPES = "wipes, formats or writes over a disk"
FORKS = "is a fork bomb"

_DISK = re.compile(
    r"/dev/(?:[shv]d|xvd|nvme|mmcblk|dm-|md|root|\w{0,4}[*?[]"
    r"|(?!(?:shm|fd|pts|tcp|udp|mqueue|serial|usb|bus|input|snd)/)[^/]+/)"  # as /dev/mapper/ is
)
_WIPERS = re.compile(r"mkfs.*|mk(?:e2fs|swap|dosfs|ntfs)|blkdiscard|shred|n?wipe|pvcreate|tee")
_PARTITIONERS = names("fdisk sfdisk cfdisk gdisk")
# These also have harmless uses, so an argument decides.
_WIPING_ARGUMENT = {
    "wipefs": r"-[a-mp-z]*[ao][a-z]*|--all|--offset.*",
    "sgdisk": r"-[Zzodn].*|--(?:zap|clear|delete|new).*",
    "parted": r"mklabel|mktable|mkpart|rm|resizepart",
    "cryptsetup": r"luksFormat|luksErase|erase",
    "nvme": r"format|sanitize|write-zeroes|delete-ns",
    "hdparm": r"--security-erase.*|--trim-sector.*",
    "badblocks": r"-[a-z]*w[a-z]*",
    "mdadm": r"--zero-superblock|--create",
}
_VITAL = names(
    "/bin /boot /dev /etc /home /lib /lib64 /root /sbin /usr /usr/bin /usr/lib /var /var/lib"
)
_EVERYTHING = re.compile(r"(?:/(?:\*+|\.\*|\.\[[!^]\.\]\*|\.\?\?\*))+$")
_FUNCTION = re.compile(r"(?<![\w:.-])([\w:.-]{1,40}+)\s*+(?:\(\s*+\)\s*+[{(]|\{)(?=([^})]{0,200}))")
_FORK_LOOP = re.compile(
    r"fork\W*while\W*(?:fork|1)|(?:while\W*(?:1|true)|loop)\W*(?:os\.)?fork\b", re.I
)


def is_disk(word: str, scope: Scope) -> bool:
    return bool(_DISK.match(scope.path(word)))


def is_fork_bomb(script: str) -> bool:
    """Look for a function that starts itself in a pipe or in the background."""
    for name, body in _FUNCTION.findall(script):
        call = rf"(?<![\w:.-]){re.escape(name)}(?![\w:.-])"
        if re.search(rf"{call}\s*(?:\|\s*{call}|&(?![&>]))", body):
            return True
    return False


def judge(run: Run, scope: Scope) -> str | None:
    if _wipes(run, scope):
        return WIPES
    if run.is_interpreter and _FORK_LOOP.search(unquoted(" ".join([*run.args, run.input]))):
        return FORKS
    removes = run.program == "rm" and run.has("rR", "--rec")
    if removes and _covers_vital(run.operands, scope, scope.home):
        return "deletes the system or the whole home"
    recursive = run.program in ("chmod", "chown", "chgrp") and run.has("R", "--rec")
    if recursive and _covers_vital(run.operands[1:], scope):
        return "changes the rights of the whole system"
    return None


def _wipes(run: Run, scope: Scope) -> bool:
    program = run.program
    if program == "dd":
        return any(word.startswith("of=") and is_disk(word[3:], scope) for word in run.args)
    if program in ("cp", "ddrescue"):
        return any(is_disk(word, scope) for word in run.operands[1:])
    if program in ("lvremove", "vgremove") or (program, *run.args[:1]) == ("zpool", "destroy"):
        return True
    if program.startswith("mkfs") and UNKNOWN in run.operands:
        return True
    if not any(is_disk(word, scope) for word in run.operands):
        return False
    if program in _PARTITIONERS:
        return not run.has("lJ", "--list", "--dump", "--json", "-d")
    if argument := _WIPING_ARGUMENT.get(program):
        return any(re.fullmatch(argument, word) for word in run.args)
    return bool(_WIPERS.fullmatch(program))


def _covers_vital(words: list[str], scope: Scope, *homes: str) -> bool:
    """Return whether a word names a vital folder, a folder above one, or all of its content."""
    vital = [parts(folder) for folder in (*_VITAL, *homes)]
    targets = (parts(_EVERYTHING.sub("", scope.path(word))) for word in words if word)
    return any(
        len(target) <= len(folder) and could_be_under(target, folder[: len(target)])
        for target in targets
        for folder in vital
    )
