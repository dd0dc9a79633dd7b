# shellcheck shell=bash
# What every script that runs on the host shares. Source it from the top of the checkout.

PATH=$PATH:/usr/sbin:/sbin

say() { printf '%s\n' "$*" >&2; }

die() {
    say "error: $*"
    exit 1
}

# need_root WHY: ask for the password now rather than in the middle of long work.
need_root() {
    [ "$EUID" -ne 0 ] || return 0
    command -v sudo >/dev/null || die "$1 needs root, and sudo is missing. Run it as root."
    sudo -n true 2>/dev/null && return 0
    say "$1 needs root."
    sudo -v || die "sudo refused. Run it as root, or from an account that may use sudo."
}

as_root() {
    if [ "$EUID" -eq 0 ]; then "$@"; else sudo --preserve-env=http_proxy,https_proxy,no_proxy "$@"; fi
}

# need_packages NAME...: install those of these Debian packages that the host lacks.
need_packages() {
    command -v dpkg-query >/dev/null || die "this needs a Debian or Ubuntu host, with: $*"
    local package missing=()
    for package; do
        dpkg-query -Wf '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    say "Installing missing host tools: ${missing[*]}"
    need_root "Installing them"
    as_root apt-get -qq update || say "Some package lists could not be updated; trying anyway."
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null ||
        die "apt-get could not install: ${missing[*]}"
}

# fingerprint PATH...: one hash of the names, modes and contents of the files under these paths.
fingerprint() {
    tar --create --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner --mode=go= \
        --exclude=__pycache__ "$@" | sha256sum | cut -d ' ' -f 1
}

# is_current STAMP_FILE VALUE
is_current() { [ -f "$1" ] && [ "$(cat "$1")" = "$2" ]; }

# lock_build_folder: one build, test run or clean-up at a time, until this process ends.
lock_build_folder() {
    mkdir -p build
    exec 9<build
    flock --nonblock 9 || die "another build or image test is using $PWD/build. Wait for it."
}
