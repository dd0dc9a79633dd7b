"""The actions by which the console changes the person's files."""

from tests.support.apps import refusal


def test_a_grant_goes_at_once_and_comes_back_only_with_approval(person, mind):
    assert person.shell.set_grant(mind=mind.name, grant="act", on=False)["grants"] == []
    again = person.shell.set_grant(mind=mind.name, grant="act", on=True)
    assert (again["grants"], again["waiting"]) == ([], ["act"])


def test_a_mind_is_kept_to_its_namespaces(person, mind):
    assert person.shell.set_namespaces(mind=mind.name, namespaces=["a"])["namespaces"] == ["a"]
    assert "No mind is named" in str(refusal(person.shell.set_namespaces, mind="stranger"))


def test_storage_names_the_state_folder(desk, person):
    shown = person.shell.storage()
    assert (shown["state"], shown["receipts"]) == (str(desk.machine.home / "state"), [])
