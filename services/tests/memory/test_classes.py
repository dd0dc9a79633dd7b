"""Classing on write, through the running service."""

INDIRECT = "I can't keep anything down and I've been shivering since Tuesday"
FACTS = {
    "The health check endpoint is behind the load balancer": "ordinary",
    "Ana takes 20 mg of sertraline": "health",
    INDIRECT: "health",
    "My salary is 64,000": "finance",
    "We remortgaged to pay for the chemotherapy": "health+finance",
}


def test_a_write_is_classed_and_then_recalled_only_with_that_grant(shared):
    for text, sensitivity in FACTS.items():
        stored = shared.memory.get_memory(id=shared.memory.store(text))
        assert stored["sensitivity"] == sensitivity, text
    for extra in ((), ("health",), ("finance",), ("health", "finance")):
        allowed = {"ordinary", *extra}
        mind = shared.mind("reader", *(f"recall_{name}" for name in allowed))
        for text, sensitivity in FACTS.items():
            assert (text in mind.found(text)) == (set(sensitivity.split("+")) <= allowed), text


def test_metadata_is_read_as_words(memory):
    for metadata, wanted in (({"annual_salary": 85000}, "finance"), ({"retries": 3}, "ordinary")):
        stored = memory.store(f"Notes on the {wanted[0]} team", metadata=metadata)
        assert memory.get_memory(id=stored)["sensitivity"] == wanted
