import itertools
import subprocess
import sys

from playwright.sync_api import expect

from tests.console.conftest import PHONE, card, check_page, go, in_each_browser, link, press
from tests.support.machine import eventually

LEADS = "Maya Okafor leads the Tidepool team"
SHOWN_LABELS = """svg => [svg, ...svg.querySelectorAll("text:not([hidden])")].map((one) => {
    const { left, top, right, bottom } = one.getBoundingClientRect();
    return [left, top, right, bottom];
})"""


def readable_labels(page):
    """Return how many labels show. None may overlap another, or be cut off."""
    frame, *boxes = page.locator(".graph svg").evaluate(SHOWN_LABELS)
    stroke = 3  # Firefox counts the halo around the letters
    boxes = [(a + stroke, b + stroke, c - stroke, d - stroke) for a, b, c, d in boxes]
    for a, b in itertools.combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
    for box in boxes:
        assert min(box[0] - frame[0], box[1] - frame[1], frame[2] - box[2], frame[3] - box[3]) >= 0
    return len(boxes)


@in_each_browser
def test_a_large_graph_is_read_searched_and_opened(house, visit):
    memory = house.memory
    source = memory.store(LEADS)
    memory.store("Maya turns six in May")
    ends = [(f"machine number {n}", f"machine number {n // 4}") for n in range(1, 220)]
    memory.load(
        [{"record": "triple", "subject": a, "predicate": "feeds", "object": b} for a, b in ends]
    )
    memory.relate_entities(
        subject="Maya Okafor", predicate="leads", object="Tidepool", memory_id=source
    )
    memory.relate_entities(subject="Maya", predicate="talks to", object="Maya")
    page = visit(link(house.machine))
    page.get_by_role("link", name="Graph").click()
    nodes, pane = page.locator(".node"), page.get_by_role("complementary", name="Its memories")
    page.get_by_label("Size").select_option("200")
    expect(nodes).to_have_count(200)
    assert readable_labels(page) > 15

    # The keyboard walks and zooms, the mouse drags, and a reload keeps the place.
    nodes.first.focus()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".node:focus")).not_to_have_text(nodes.first.text_content())
    for _ in range(4):
        page.keyboard.press("+")
    assert readable_labels(page) > 15
    expect(page.locator("text.predicate:not([hidden])")).not_to_have_count(0)
    page.wait_for_function("() => location.hash.includes('at=')")
    before, frame = page.evaluate("location.hash"), page.locator(".graph svg").bounding_box()
    page.mouse.move(frame["x"] + 50, frame["y"] + 50)
    page.mouse.down()
    page.mouse.move(frame["x"] + 150, frame["y"] + 90, steps=2)
    page.mouse.up()
    eventually(lambda: page.evaluate("location.hash") != before)
    place = nodes.first.bounding_box()["x"]
    page.reload()
    expect(nodes).to_have_count(200)
    assert abs(nodes.first.bounding_box()["x"] - place) < 30

    page.set_viewport_size(PHONE)
    press(page, "Fit")
    assert readable_labels(page) > 5
    page.get_by_role("searchbox").fill("Maya")
    expect(page.locator(".node.match")).to_have_text(["Maya", "Maya Okafor"])
    assert readable_labels(page) == 5
    page.locator("text.predicate", has_text="leads").click()
    expect(pane.locator(".memory .text")).to_have_text([LEADS])
    press(page, "Maya talks to Maya")
    expect(pane).to_contain_text("added without a memory")
    page.get_by_role("button", name="Tidepool", exact=True).press("Enter")
    expect(pane.get_by_role("heading", level=2)).to_have_text("Tidepool")
    expect(pane.locator(".memory .text")).to_have_text([LEADS])
    assert not any(word in page.evaluate("location.href").lower() for word in ("maya", "tidep"))
    page.evaluate("history.back()")
    expect(pane.get_by_role("heading", level=2)).to_have_text("Maya talks to Maya")
    page.set_viewport_size({"width": 1280, "height": 720})
    check_page(page)
    press(pane, "Forget link")
    press(page, "Forget for good")
    expect(nodes).to_have_count(2)
    expect(pane).to_have_count(0)


def traceback_of(module):
    command = [sys.executable, "-c", f"import {module}"]
    return subprocess.run(command, capture_output=True, text=True, check=False).stderr


@in_each_browser
def test_a_pasted_output_finds_its_fix_and_a_minds_reads_lead_to_it(house, visit):
    machine, memory = house.machine, house.memory
    memory.store("I run on Tuesdays", namespace="running, mostly")
    memory.add_fix(error=traceback_of("kelpish"), fix="pip install kelpish", outcome="worked")
    fix = {"record": "fix", "error": "ModuleNotFoundError: No module named 'heronry'"}
    fix |= {"id": "ab" * 8, "attempt": "edit job.py", "patch": "-import heronry\n+import heron"}
    fix |= {"outcome": "worked", "attempts": 1, "successes": 1, "failures": 0, "writer": "other"}
    fix |= {"namespace": "default", "recorded_at": "2024-01-01", "tried_at": "2024-01-01"}
    memory.load([fix])
    coder = machine.mind("coder", "recall_ordinary")
    for _ in range(12):
        coder.find_fix(error=traceback_of("kelpish"))
    page = visit(link(machine))
    go(page, "Fixes")
    steps, box = page.locator(".steps"), page.get_by_label("Paste an error")
    expect(steps).to_have_count(2)
    box.fill(("Collecting a package " * 20 + "\n") * 25 + traceback_of("heronry"))
    expect(steps).to_have_text(["edit job.py"])
    expect(card(page, "heronry").locator("ins")).to_have_text("+import heron")
    page.reload()
    expect(box).to_have_value(fix["error"])
    expect(steps).to_have_text(["edit job.py"])
    check_page(page)
    box.fill(traceback_of("otterly"))
    expect(page.locator(".verdict")).to_contain_text("has not been met")
    expect(steps).to_have_count(0)

    go(page, "Minds")
    page.get_by_role("button", name="coder last read").click()
    expect(page.locator(".reads")).to_contain_text("the latest 10 reads")
    press(page, "Show earlier")
    expect(page.locator(".read a")).to_have_count(12)
    page.locator(".read a").first.click()
    expect(steps).to_have_text(["pip install kelpish"])
    page.evaluate("history.back()")
    expect(page.locator(".read a")).to_have_count(12)
    expect(page.locator("main")).not_to_contain_text("password")
    check_page(page)

    page.set_viewport_size(PHONE)
    assert page.locator(".scrolls").evaluate("one => one.scrollWidth <= one.clientWidth")
    press(page, "Namespaces of coder: all")
    page.get_by_label("Every namespace").uncheck()
    page.get_by_label("running, mostly").check()
    page.get_by_label("Others").fill("fitness, default")
    check_page(page)
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_have_count(0)
    (mind,) = (m for m in machine.arbiter.show_grants()["minds"] if m["name"] == "coder")
    assert sorted(mind["namespaces"]) == ["default", "fitness", "running, mostly"]
