"""Every credential here is generated when the tests run."""

import base64
import random
import string
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import yantrik
from yantrik.redaction import redact, strip_controls

ALNUM = string.ascii_letters + string.digits
HEX = "0123456789abcdef"


def fake(length, alphabet=ALNUM, seed=0):
    return "".join(random.Random(length * 1000 + seed).choices(alphabet, k=length))


def pem_edge(word, label="RSA "):
    return f"{'-' * 5}{word} {label}PRIVATE KEY{'-' * 5}"


@pytest.mark.parametrize(
    ("kind", "prefix", "length", "alphabet"),
    [
        ("aws-key", "AKIA", 16, string.ascii_uppercase + "234567"),
        ("github-token", "ghp_", 36, ALNUM),
        ("github-token", "github_pat_", 82, ALNUM + "_"),
        ("gitlab-token", "glpat-", 20, ALNUM + "-_"),
        ("openai-key", "sk-", 48, ALNUM),
        ("openai-key", "sk-proj-", 120, ALNUM + "-_"),
        ("anthropic-key", "sk-ant-api03-", 95, ALNUM + "-_"),
        ("google-key", "AIza", 35, ALNUM + "-_"),
        ("slack-token", "xoxb-", 50, ALNUM + "-"),
        ("stripe-key", "sk_live_", 24, ALNUM),
        ("huggingface-token", "hf_", 34, string.ascii_letters),
        ("npm-token", "npm_", 36, ALNUM),
        ("pypi-token", "pypi-AgE", 90, ALNUM + "-_"),
        ("api-key", "gsk_", 52, ALNUM),
        ("api-key", "dop_v1_", 64, HEX),
    ],
)
@pytest.mark.parametrize("sentence", ["Deploy with {} today.", "请用{}登录", '"a\\n{}"'])
def test_a_provider_key_is_known_by_its_shape(kind, prefix, length, alphabet, sentence):
    for seed in range(50):
        result = redact(sentence.format(prefix + fake(length, alphabet, seed)))
        assert result == (sentence.format(f"[redacted: {kind}]"), (kind,))


PASSWORD_PLACES = [
    "export DB_PASSWORD={}",
    "PGPASSWORD={} psql -h db",
    "DB_PASS='{}'",
    "password = {}",
    "db:\n  password: {}\n  port: 5432",
    "password: |\n  {}\nport: 1",
    '{{"user": "ilse", "password": "{}"}}',
    '"{{\\"password\\": \\"{}\\"}}"',
    "- name: DB_PASSWORD\n  value: {}",
    "<password>{}</password>",
    "connect(host='db', password='{}')",
    "Server=db;User Id=sa;Password={};Encrypt=true",
    "postgres://app:{}@db.internal:5432/app",
    "redis://:{}@cache:6379",
    "https://example.test/login?user=a&password={}&next=home",
    "tool --password {} --verbose",
    "tool --db-password={} run",
    "mysql -u root -p{} shop",
    "curl -s -u ilse:{} https://example.test",
    "curl --user 'ilse:{}' https://example.test",
    "sshpass -p {} ssh -p 2222 host",
    "docker login -u ilse -p {} registry.test",
    "redis-cli -h cache -a {} ping",
    "echo {} | sudo -S reboot",
    "openssl rsa -passin pass:{} -in a.pem",
    "CREATE USER a IDENTIFIED BY '{}';",
    "ALTER ROLE a WITH PASSWORD '{}';",
    "my password is {}",
    "My password is {}.",
    "the wifi password: {}",
    "**Password:** {}",
    "The password for the staging database is {}, do not share it",
    "I changed the admin password to {} yesterday",
    "log in as ilse with password {}",
    "use {} as the root password",
    "Das Passwort ist {}",
    "数据库密码是{}，请保密",
]


@pytest.mark.parametrize("place", PASSWORD_PLACES)
@pytest.mark.parametrize("password", [fake(14) + "7", "k9" + fake(5) + "@#!x", "otter" + "42"])
def test_only_the_password_is_replaced(place, password):
    assert redact(place.format(password)) == (place.format("[redacted: password]"), ("password",))


@pytest.mark.parametrize(
    "place",
    [
        "export BILLING_TOKEN={}",
        "STRIPE_KEY={}",
        "aws_secret_access_key = {}",
        "aws configure set aws_secret_access_key {}",
        '{{"clientSecret":"{}","id":4}}',
        "os.environ['API_KEY'] = '{}'",
        "curl -H 'X-Api-Key: {}' example.test",
        "curl -H 'Authorization: Bearer {}' example.test",
        "Authorization: Basic {}",
        "curl -b 'theme=dark; sid={}' example.test",
        "send Bearer {} along",
        "Cookie: theme=dark; sid={}",
        "https://example.test/v1?access_token={}&page=2",
        "https://{}@example.test/repo.git",
        "cli --token {}",
        "The API key for staging is {}.",
        "here is my token {}",
    ],
)
@pytest.mark.parametrize("alphabet", [ALNUM, HEX])
def test_only_the_token_is_replaced(place, alphabet):
    for seed in range(30):
        result = redact(place.format(fake(32, alphabet, seed)))
        assert result.text == place.format(f"[redacted: {result.kinds[0]}]")


@pytest.mark.parametrize(
    ("place", "password"),
    [
        ("my password is {}", "marmalade"),
        ("my password is {} and my user is ilse", "marmalade"),
        ("the wifi password: {}", "plum otter lamp river"),
        ("POSTGRES_PASSWORD: {}", "postgres"),
        ('password = "{}"', "two words"),
        ("tool --password {} go", "marmalade"),
        ("amqp://app:{}@queue", "a/b@c"),
    ],
)
def test_a_password_of_plain_words_is_replaced(place, password):
    assert redact(place.format(password)).text == place.format("[redacted: password]")


def test_a_jwt_is_replaced_whole():
    parts = (b'{"alg":"HS256"}', b'{"sub":"ilse"}', fake(32).encode())
    token = ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts)
    assert redact(f"Got {token}.").text == "Got [redacted: jwt]."


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\\n", " "])
@pytest.mark.parametrize("kept", [slice(None), slice(0, -1), slice(1, None)])
def test_a_private_key_is_replaced_even_when_cut_off(newline, kept):
    lines = [pem_edge("BEGIN"), *(fake(64, ALNUM + "+/", n) for n in range(4)), pem_edge("END")]
    text = f"Key file: {newline.join(lines[kept])}\nIt lives on the bastion."
    assert redact(text).text == "Key file: [redacted: private-key]\nIt lives on the bastion."


@pytest.mark.parametrize(
    "text",
    [
        'token = os.environ["BILLING_TOKEN"]',
        "const apiKey = process.env.API_KEY;",
        "password = getpass.getpass()",
        "connect(user=user, password=password)",
        "self.token = new_token",
        "def login(password: str, token: Optional[str] = None):",
        "export TOKEN=$BILLING_TOKEN",
        'PASSWORD="${DB_PASSWORD}"',
        "TOKEN=$(cat /run/token)",
        "token: ${{ secrets.DEPLOY_TOKEN }}",
        "curl -H 'Authorization: Bearer $TOKEN' -u $USER:$PASS example.test",
        "postgres://app:${PASSWORD}@db/app",
        "API_KEY=<your key>",
        "API_KEY=your-api-key-here",
        "password: ********",
        f"Fixed in commit {fake(40, HEX)}",
        f"cache key: {fake(40, HEX)}",
        "The tenant key is 3f2b8c1e-9d4a-4c6b-8e2f-7a1b5c9d3e4f",
        "max_tokens=500",
        "token_limit: 128000",
        "PASSWORD_FILE=/run/secrets/db",
        "PWD=/home/ilse",
        "PasswordAuthentication no",
        "the password is stored in the vault",
        "The password is in 1Password",
        "The password is required.",
        "The password is 16 characters long",
        "Passwords are hashed; the password is bcrypt-hashed.",
        "Password: ask Ilse",
        "The password policy is strict",
        "What is the wifi password?",
        "Use the password to decrypt.",
        "The token is valid for 24h",
        "The API key is read from OPENAI_API_KEY",
        "The secret is patience",
        "The spare key is under the blue flowerpot",
        "my locker code is 4417",
        "The primary key is user_id",
        "First pass: cleanup",
        "Use the --password flag or --token option",
        "docker login --password-stdin",
        "mysql -u root -p shop",
        "mkdir -p build && ssh -p 2222 host",
        "docker run -u 1000:1000 -p 3306:3306 mysql",
        "http://localhost:8080/users/@ilse",
        "ssh://git@example.test:22/repo.git",
        "We use Bearer authentication and basic internationalization",
        "sk-learn-compatible-estimator-wrapper",
        f"Key files start with {pem_edge('BEGIN', '')} and then base64.",
    ],
)
def test_text_without_a_secret_is_unchanged(text):
    assert redact(text) == (text, ())


FRAGMENTS = [
    *("password", "token", "API_KEY", " is ", "=", ": ", '"', "'", " ", "\n", "--", "://", "@"),
    *("mysql -p", "curl -u a:", "Bearer ", "[redacted: secret]", "a", "&", ".", "İ", "密码是"),
    *(fake(24), "ghp_" + fake(36), pem_edge("BEGIN"), pem_edge("END")),
]


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join))
def test_redacting_twice_changes_nothing_more(text):
    once = redact(text).text
    assert redact(once) == (once, ())


@pytest.mark.parametrize("unit", ["a", "token=$", 'key:"', "://a:", "eyJ-", "curl ", "\x1b]"])
def test_a_secret_is_found_after_a_long_hostile_run(unit):
    text = unit * (100_000 // len(unit)) + "\n\n. DB_PASSWORD=" + fake(20)
    assert redact(strip_controls(text)).text.endswith("DB_PASSWORD=[redacted: password]")


def test_importing_loads_nothing_outside_the_standard_library():
    services = str(Path(yantrik.__file__).parents[1])
    code = f"import sys; sys.path.insert(0, {services!r}); import yantrik.redaction; print('ok')"
    assert subprocess.check_output([sys.executable, "-S", "-I", "-c", code], text=True) == "ok\n"


@pytest.mark.parametrize(
    ("raw", "clean"),
    [
        ("\x1b[1;31mred\x1b[0m", "red"),
        ("\x1b]0;title\x07text", "text"),
        ("\x1b]8;;https://example.test\x1b\\link\x1b]8;;\x1b\\", "link"),
        ("\x1b]never closed", "never closed"),
        ("\x9b2Ja\x00b\x7f\x1b(B", "ab"),
        ("a\r\nb\rc\td", "a\nb\nc\td"),
        ("a\u202eb\u2066c\ufeff", "abc"),
        ("hi\U000e0041\U000e0042", "hi"),
        ("a\ud800b", "ab"),
        ("pass\u200dword", "password"),
    ],
)
def test_controls_are_stripped(raw, clean):
    assert strip_controls(raw) == clean


@pytest.mark.parametrize(
    "text",
    [
        "👩\u200d💻",
        "می\u200cخواهم",
        "क्\u200dष",
        "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
    ],
)
def test_what_scripts_and_emoji_need_is_kept(text):
    assert strip_controls(text) == text


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.text(st.characters() | st.sampled_from("\x1b[]\r\n\x07\u200d\x9bm")))
def test_stripped_text_is_stable_and_free_of_escapes(text):
    clean = strip_controls(text)
    assert strip_controls(clean) == clean
    assert not set(clean) & set("\x1b\r\x07\x9b")
