def test_a_draft_gets_its_times_or_a_question_and_nothing_is_kept(stopped):
    brain = stopped.launch("memory", "brain").brain
    old = brain.set_reminder(text="Bins out", at="every Tuesday at 7pm")

    def read(**draft):
        return brain.preview_reminder(**draft)

    kept = read(text="book the Friday train", at="weekdays at 7:30")
    assert (kept["text"], kept["question"]) == ("book the Friday train", None)
    assert [time[11:16] for time in kept["next"]] == ["07:30"] * 3
    assert read(text="call the plumber in 20 minutes")["text"] == "call the plumber"
    assert read(text="x", at="FREQ=DAILY;BYHOUR=8;BYMINUTE=0")["repeats"]
    assert read(text="x", at="8pm", id=old["id"])["repeats"] == "every Tuesday at 20:00"

    for draft in ({"text": "ring Bo tomorrow after work"}, {"at": "tomorrow after work"}):
        assert "after work" in read(**draft)["question"]
        assert read(**draft, answer="6pm")["next"] == read(at="tomorrow 6pm")["next"]
    for at in ("blorp", "3/4", "2001-01-01", "tomorrow blorp", "7", "FREQ=NEVER"):
        found = read(text="x", at=at)
        assert (bool(found["question"]), found["next"]) == (True, []), at
    assert read(text="x", at="blorp", answer="in 1 hour")["next"]
    assert [one["id"] for one in brain.reminders()["reminders"]] == [old["id"]]
