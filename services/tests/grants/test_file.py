import json
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yantrik.policy import editor, reader
from yantrik.policy.rights import AT_FIRST, FLAGS, Rights

SCHEMA = json.loads((Path(__file__).parents[3] / "config/memory-grants.schema.json").read_text())
CLEAN = (
    '{\n  "minds": {\n    "claude": {\n      "remember": true,\n      "act": false\n    }\n  }\n}\n'
)

rights = st.builds(
    Rights,
    st.frozensets(st.sampled_from(list(FLAGS))),
    st.none() | st.lists(st.sampled_from("abc"), unique=True).map(tuple),
)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\n\n").encode(),
        CLEAN.replace("claude", "Claude").replace("remember", "REMEMBER").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    (path := tmp_path / reader.NAME).write_bytes(saved)
    assert reader.parse(reader.read_text(path)) == reader.Policy(
        {"claude": Rights(frozenset({"remember"}))}
    )


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("false", "false,", "line 5: Not valid JSON. Remove the comma"),
        ("true,", "true", "line 5: Not valid JSON. Expecting ',' delimiter"),
        ("true,", "true, // ok", "line 4: Not valid JSON. JSON has no comments"),
        ("true", "True", "line 4: Not valid JSON. Write true and false in lower case"),
        ('"act"', "“act”", "line 5: Not valid JSON. Use straight double quotes"),
        ("  }\n}\n", "", "It ends too early"),
        ("true", '"true"', "line 4: remember must be true or false"),
        ('"act"', '"Remember"', "line 5: Duplicate key 'remember', first on line 4"),
        ("    }\n", '    },\n"CLAUDE": {}', "line 7: Duplicate id 'claude', first on line 3"),
        ('"act": false', '"namespaces": "work"', 'line 5: "namespaces" must be a list'),
        ('"act": false', '"namespaces": ["\\ud800"]', 'line 5: "namespaces" must be a list'),
        ('"minds"', '"mind"', 'line 1: There is no "minds" key'),
        ('"minds"', '"version": 2, "minds"', "line 2: This Yantrik reads version 1"),
        ("false", "[" * 30_000, "nested too deeply"),
        (CLEAN, "[]", "line 1: The file must be an object"),
    ],
)
def test_damage_names_its_line_and_cause(old, new, said):
    with pytest.raises(reader.DamageError) as raised:
        reader.parse(CLEAN.replace(old, new).replace("\n", "\r\n"))
    assert said in str(raised.value)


@pytest.mark.parametrize(
    ("flag", "said"),
    [
        ("recal_helth", "Did you mean 'recall_health'?"),
        ("namespace", "Did you mean 'namespaces'?"),
        ("recall_credentials", "Credentials can never be granted."),
    ],
)
def test_an_unknown_flag_grants_nothing_and_warns(flag, said):
    policy = reader.parse(CLEAN.replace('"act": false', f'"{flag}": true'))
    assert policy.minds["claude"].flags == {"remember"}
    assert policy.warnings == [f"memory-grants.json, line 5: Unknown flag {flag!r}. {said}"]


def test_changing_an_entry_keeps_the_rest_of_the_file():
    text = '{"$schema": "s", "minds": {"Claude": {"ACT": false, "typo": 1}, "b": {}}}'
    changed = json.loads(editor.with_entry(text, "claude", {"act": True}))
    assert changed == {"$schema": "s", "minds": {"Claude": {"typo": 1, "act": True}, "b": {}}}


def test_the_schema_knows_each_flag_and_no_other():
    jsonschema.validate(json.loads(editor.fresh_text(AT_FIRST)), SCHEMA)
    assert set(SCHEMA["$defs"]["mind"]["properties"]) == {*FLAGS, "namespaces"}
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"minds": {"a": {"credentials": True}}}, SCHEMA)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(rights, rights)
def test_what_two_rights_share_is_beyond_neither_and_survives_the_file(one, other):
    both = one & other
    assert both.beyond(one) == both.beyond(other) == []
    assert (one.beyond(both) == []) == (one.beyond(other) == [])
    assert reader.parse(editor.fresh_text({"a": both})).minds == {"a": both}
