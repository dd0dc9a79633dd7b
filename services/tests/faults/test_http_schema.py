"""Schemathesis sends what the published OpenAPI document allows, and what it forbids."""

import subprocess

from tests.faults.effort import SEED, times
from tests.support.machine import ALL_GRANTS, BIN

# Not positive_data_acceptance: a write can fit the schema and be refused, as junk for example.
CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
    "unsupported_method",
    "ignored_auth",
)


def test_every_answer_is_one_that_the_document_promises(battered, tmp_path):
    token = battered.token("schemathesis", *ALL_GRANTS)
    served = f"http://127.0.0.1:{battered.http_port}/v1/openapi.json"
    command = [
        *(BIN / "schemathesis", "run", served, f"--header=Authorization: Bearer {token}"),
        *(f"--checks={','.join(CHECKS)}", f"--phases={times('fuzzing', 'coverage,fuzzing')}"),
        *(f"--max-examples={times(3, 200)}", f"--seed={SEED}", "--generation-database=none"),
        *("--suppress-health-check=all", "--request-timeout=120", "--no-color"),
    ]
    env = battered.env | {"NO_PROXY": "127.0.0.1"}
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-8000:] + done.stderr
    assert battered.arbiter.audit(who="schemathesis", allowed=True)["entries"]
    assert "A request failed" not in battered.log.read_text()
