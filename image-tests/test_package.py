"""The package on a plain Debian 13 that has no network."""

import subprocess

import pytest

from machine import Container, roots
from steps import (
    FACT,
    GATEWAY,
    GRANTS,
    MEMORY,
    VAULT,
    best_hit,
    in_sandbox,
    remember_the_fact,
    user_systemctl,
)

APT = "DEBIAN_FRONTEND=noninteractive apt-get --yes --no-install-recommends"
SHELL_PROCESS = "show --value --property=MainPID yantrik-shell.service"


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    """A folder with the package as built, and the same with a higher version."""
    folder = tmp_path_factory.mktemp("packages")
    folder.chmod(0o755)
    script = (
        'cp "$0" built.deb; dpkg-deb --raw-extract built.deb tree\n'
        "sed -i '/^Version:/s/$/+next/' tree/DEBIAN/control\n"
        "dpkg-deb -Znone --build tree next.deb; rm -r tree"
    )
    subprocess.run(["sh", "-ec", script, roots.package()], cwd=folder, check=True)
    yield folder
    for deb in folder.iterdir():
        deb.unlink()


@pytest.fixture
def debian(packages, logs):
    with Container(roots.plain_debian(), logs, {"/packages": packages}) as machine:
        machine.succeed("useradd -m -u 1000 first; useradd -m -u 1001 -d '/srv/a home' second")
        yield machine


def shell_process(machine, user):
    machine.succeed("yos describe notes", user)
    return int(machine.succeed(user_systemctl(SHELL_PROCESS), user))


def test_it_installs_upgrades_and_goes_without_losing_a_memory(debian):
    debian.succeed("echo yantrik yantrik/person string second | debconf-set-selections")
    debian.succeed(f"{APT} install /packages/built.deb")
    debian.wait_for_unit(MEMORY)
    remember_the_fact(debian, "second")
    debian.fail("yantrik list", "first")
    assert debian.yantrik("purge", user="second")["ok"]
    debian.succeed("systemctl is-active yantrik-vault-purge.{path,timer}")
    debian.succeed("test -s /usr/share/yantrik/memory-grants.schema.json")
    debian.succeed(in_sandbox(debian, "ls '/srv/a home/.config/yantrik'"))

    assert debian.yantrik("status", user="second")["ok"]
    assert "loginctl enable-linger second" in debian.fail("yos describe notes", "second")
    debian.succeed("loginctl enable-linger second; systemctl start user@1001.service")
    shell = shell_process(debian, "second")

    debian.succeed("echo '# mine' >>/etc/yantrik/yantrik.toml")
    token = debian.yantrik("mind", "add", "coder", "--grant", "recall_ordinary", user="root")[
        "token"
    ]
    debian.succeed(f"systemctl start {GATEWAY}")
    old = {unit: debian.unit_property(unit, "MainPID") for unit in (MEMORY, GRANTS, GATEWAY, VAULT)}
    debian.succeed(f"{APT} install /packages/next.deb")
    for unit, process in old.items():
        debian.wait_for_unit(unit)
        assert debian.unit_property(unit, "MainPID") != process
    assert shell_process(debian, "second") != shell
    assert FACT in debian.succeed(f"YANTRIK_TOKEN={token} yantrik list", "second")
    assert best_hit(debian, "second") == FACT
    assert debian.succeed("tail -n 1 /etc/yantrik/yantrik.toml") == "# mine"

    debian.succeed(f"{APT} remove yantrik")
    assert [debian.unit_property(unit, "MainPID") for unit in old] == ["0"] * 4
    assert debian.succeed(user_systemctl(SHELL_PROCESS), "second") == "0"
    debian.succeed(f"{APT} install /packages/next.deb")
    assert shell_process(debian, "second")
    assert best_hit(debian, "second") == FACT

    assert "were kept" in debian.succeed(f"{APT} purge yantrik 2>&1")
    left = debian.succeed("find /etc /usr /var/lib -name '*yantrik*' -prune -print")
    assert left.split() == ["/var/lib/yantrik"]
    assert debian.failed_units() == ""


def test_it_serves_the_first_account_until_it_is_told_another(debian):
    debian.succeed(f"{APT} install /packages/built.deb")
    remember_the_fact(debian, "first")
    debian.succeed("systemctl start user@1000.service user@1001.service")
    assert shell_process(debian, "first")

    answers = r"printf 'no-such-name\nsecond\n'"
    shown = debian.succeed(f"{answers} | script -qec 'dpkg-reconfigure -f teletype yantrik'")
    assert 'no account named "no-such-name"' in shown
    assert best_hit(debian, "second") == FACT
    debian.fail("yantrik list", "first")
    assert shell_process(debian, "second")
    assert "GRANT:" in debian.fail("yos describe notes", "first")
    debian.succeed(f"systemctl --no-ask-password restart {MEMORY}", "second")
    debian.fail(f"systemctl --no-ask-password restart {MEMORY}", "first")
