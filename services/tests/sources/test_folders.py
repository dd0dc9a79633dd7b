import errno
import json
import os
import secrets
import subprocess
from base64 import b64encode, encodebytes

import pytest

from yantrik.errors import YantrikError
from yantrik.readers import folders
from yantrik.readers.credentials import holds_credentials
from yantrik.readers.folders import Found, Skipped, walk
from yantrik.redaction.key_files import is_credentials_name


def make(root, names, texts=None):
    for name, text in {**dict.fromkeys(names.split(), "x"), **(texts or {})}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def found(root):
    return [entry.path for entry in walk(root) if isinstance(entry, Found)]


def skipped(root):
    return {entry.path: entry.why for entry in walk(root) if isinstance(entry, Skipped)}


def git(root, *args, **options):
    env = {"PATH": os.environ["PATH"], "HOME": str(root), "GIT_CONFIG_NOSYSTEM": "1"}
    return subprocess.check_output(["git", *args], cwd=root, env=env, text=True, **options)


def test_clutter_is_passed_over_quietly(tmp_path):
    make(tmp_path, "a.md b/c.txt .hidden .git/x node_modules/m.js b/__pycache__/c a.md~ ~$a.docx")
    make(tmp_path, "#a.md# env/pyvenv.cfg env/x.py target/CACHEDIR.TAG target/y")
    os.mkfifo(tmp_path / "pipe")
    os.mkfifo(tmp_path / ".gitignore")
    assert [entry.path for entry in walk(tmp_path)] == ["a.md", "b/c.txt"]


def test_stamp_changes_with_the_file(tmp_path):
    make(tmp_path, "a")
    [before] = walk(tmp_path)
    assert list(walk(tmp_path)) == [before]
    os.utime(tmp_path / "a", ns=(1, 1))
    [after] = walk(tmp_path)
    assert (after.size, after.stamp != before.stamp) == (1, True)


def test_ignores_what_git_ignores(tmp_path):
    git(tmp_path, "init", "-q")
    names = "a.log keep.log top x.md local build/o docs/d.log docs/top out/a out/keep/b #c"
    files = [f"{folder}{name}" for folder in ("", "s/", "s/t/") for name in names.split()]
    rules = {
        ".gitignore": "\ufeff*.log\r\n!keep.log\n/top  \nbuild/\n!build/o\n!docs\n\\#c\n[z-a]\n!\n",
        "s/.gitignore": "!a.log\nout/**\n!out/keep/\nt/docs/top\nx.md/\n",
        "s/t/.gitignore": "*.md\n!local\n**/out/a\n",
        ".git/info/exclude": "local\n",
    }
    make(tmp_path, " ".join(files), rules)
    ignored = git(tmp_path, "check-ignore", "--stdin", input="\n".join(files)).split()
    kept = sorted(set(files) - set(ignored))
    assert len(kept) > 8 < len(ignored)
    assert sorted(found(tmp_path)) == kept
    assert sorted(found(tmp_path / "s/t")) == [p[4:] for p in kept if p.startswith("s/t/")]


def test_where_ignore_files_apply(tmp_path):
    make(tmp_path, "a.log b n/c.log repo/.git/HEAD repo/d.log", {".gitignore": "*.log"})
    assert found(tmp_path) == ["b", "repo/d.log"]
    assert found(tmp_path / "n") == ["c.log"]  # outside a repository, nothing above counts
    make(tmp_path, "repo/notes/e", {"repo/.gitignore": "*"})
    assert found(tmp_path / "repo") == []
    assert found(tmp_path / "repo/notes") == ["e"]


def test_linked_worktree_has_its_repositorys_excludes(tmp_path):
    links = {"w/.git": "gitdir: ../m/.git/worktrees/w\n", "m/.git/worktrees/w/commondir": "../..\n"}
    make(tmp_path, "w/a w/b", {**links, "m/.git/info/exclude": "b"})
    assert found(tmp_path / "w") == ["a"]


def test_what_is_reported(tmp_path):
    root = tmp_path / "root"
    make(tmp_path, "outside/o root/a root/prod.env root/off/.yantrik-off root/off/sub/b")
    make(root, "caf\udce9")
    for name, target in {
        "out": "../outside",
        "loop": ".",
        "me": "me",
        "alias": "off/sub/b",
    }.items():
        (root / name).symlink_to(target)
    assert found(root) == ["a"]
    assert skipped(root) == {
        "caf\ufffd": "name",
        "off": "opted out",
        "out": "link",
        "prod.env": "credentials",
    }
    assert skipped(root / "off/sub") == {".": "opted out"}


def test_unreadable_folder_is_not_an_empty_one(tmp_path, monkeypatch):
    assert list(walk(tmp_path)) == []
    assert skipped(tmp_path / "gone") == {".": "unreadable folder"}
    make(tmp_path, "shut/a z")
    scandir = os.scandir

    def refusing(path):  # modes do not stop root
        if path.endswith("/shut/"):
            raise PermissionError(errno.EACCES, "Permission denied")
        return scandir(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refusing)
        assert (found(tmp_path), skipped(tmp_path)) == (["z"], {"shut": "unreadable folder"})


def test_limits(tmp_path, monkeypatch):
    make(tmp_path, "d/" * 64 + "a b c")
    monkeypatch.setattr(folders, "MAX_FILES", 70)
    assert len(found(tmp_path)) == 3
    make(tmp_path, " ".join(f"many/{n}" for n in range(68)))
    with pytest.raises(YantrikError, match=r"over 70 files.*subfolders"):
        found(tmp_path)
    make(tmp_path, "d/" * 65 + "a")
    with pytest.raises(YantrikError, match="64 levels"):
        found(tmp_path)


STORES = (
    "id_ed25519, a/tls.key, .env, .env.local, prod.env, credentials.json, app/secrets.yaml, "
    "a.kdbx, terraform.tfstate.backup, prod.tfvars, Chrome Passwords.csv, passwords.txt, "
    "logins.csv, bitwarden_export_20240101.json, lastpass_export.csv, "
    "github-recovery-codes.txt, Backup-codes-ada.txt, client_secret_12.apps.json, home/.aws/config"
)
OTHERS = (
    "secrets.py, credentials.go, env.md, id_rsa.pub, .env.example, password-policy.md, "
    "How we store passwords.md, Trade secrets.md, Trade secrets.txt, recovery_codes.py, "
    "tokenizer.json, bitwarden.md, secrets/README.md, environment.yml"
)


def test_credentials_by_name():
    names = f"{STORES}, {OTHERS}".split(", ")
    assert [name for name in names if is_credentials_name(name)] == STORES.split(", ")


def fake():
    return "Zq7" + secrets.token_hex(12)


def key(body=None):
    edge = "-----{} PRIVATE KEY-----\n"
    return (
        edge.format("BEGIN") + (body or encodebytes(os.urandom(600)).decode()) + edge.format("END")
    )


def kubeconfig():
    data = b64encode(os.urandom(90)).decode()
    return f"apiVersion: v1\nclusters: []\nkind: Config\nusers:\n- user:\n    token: {data}\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "build",
    [
        key,
        kubeconfig,
        lambda: json.dumps({"type": "service_account", "private_key": key()}),
        lambda: f"name,url,username,password,note\nMail,https://x.org,ada,{fake()},\n",
        lambda: 'url,username,password,extra\n,,,"' + "a note\n" * 30 + f'"\nx.org,ada,{fake()}',
        lambda: f"My logins\n\nKonto;Passwort\nMail;{fake()}\n",
        lambda: f"folder,name,login_username,login_password\n,Mail,ada,{fake()}\n",
        lambda: f"# prod\nexport DB_PASSWORD={fake()}\nAPI_TOKEN='{fake()}'\nPORT=80\n",
    ],
)
def test_stores_by_content(build, encoding):
    assert holds_credentials("notes.txt", build().encode(encoding))


@pytest.mark.parametrize(
    "build",
    [
        lambda: key("...\n"),
        lambda: "The server is in the attic, and is backed up at night.\n" * 30 + key(),
        lambda: f"# Cluster\nOurs:\n```\n{kubeconfig()}```\n",
        lambda: f"# Wifi\nThe router is in the hall.\npassword: {fake()}\n",
        lambda: f"| Site | Password |\n|---|---|\n| Mail | {fake()} |\n",
        lambda: "user,password_changed\nada,2024-01-01\n",
        lambda: "Bring a towel, password\nand a coat, please\n",
        lambda: f"HOST=a\nPORT=80\nMODE=fast\nDB_PASSWORD={fake()}\n",
        lambda: "\0\1\2",
    ],
)
def test_texts_that_only_have_a_secret(build):
    assert not holds_credentials("notes.txt", build().encode())
