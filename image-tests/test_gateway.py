"""The gateway under the image's own systemd."""

from machine.base import PERSON
from steps import (
    FACT,
    GATEWAY,
    GATEWAY_PORTS,
    add_mind,
    assert_an_edit_cuts_off_a_connected_mind,
    listeners,
    set_password,
    wait_for_gateway,
)

SETTINGS = "/etc/yantrik/conf.d/90-ports.toml"


def test_it_starts_at_the_first_call_and_listens_only_on_loopback(machine):
    assert machine.unit_property(GATEWAY, "ActiveState") == "inactive"
    assert listeners(machine) == GATEWAY_PORTS
    wait_for_gateway(machine)
    machine.wait_for_unit(GATEWAY)
    assert listeners(machine) == GATEWAY_PORTS


def test_a_mind_is_served_on_both_ports_until_the_file_is_edited(machine, password):
    machine.yantrik("remember", FACT)
    set_password(machine, password)
    token = add_mind(machine, password, "coder", "recall_ordinary")
    recall = """curl -sS --fail --json '{"query": "key"}' http://127.0.0.1:7438/v1/recall"""
    assert "401" in machine.fail(recall, PERSON)
    assert FACT in machine.succeed(f"{recall} --oauth2-bearer {token}", PERSON)
    assert_an_edit_cuts_off_a_connected_mind(machine, token)
    assert "403" in machine.fail(f"{recall} --oauth2-bearer {token}", PERSON)

    journal = machine.succeed("journalctl --sync; journalctl --all --output=json")
    assert GATEWAY in journal
    assert token not in journal


def test_the_settings_move_its_ports(machine):
    def set_http_port(value):
        machine.succeed(f"printf '[gateway]\\nhttp_port = {value}\\n' >{SETTINGS}")
        return machine.run("sudo systemctl daemon-reload; systemctl restart yantrik.target", PERSON)

    wait_for_gateway(machine)
    assert set_http_port(8438).status == 0
    machine.wait_for_unit("yantrik-gateway.socket")
    wait_for_gateway(machine, 8438)
    assert listeners(machine) == {"127.0.0.1:8438", "127.0.0.1:7440"}

    set_http_port('"0.0.0.0:80"')
    machine.wait_for_unit("yantrik-gateway.socket")
    assert listeners(machine) == GATEWAY_PORTS
    assert "http_port" in machine.fail("yantrik doctor", PERSON)
