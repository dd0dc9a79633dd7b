"""Forgetting: plan.py decides what goes, and applying.py takes it out of the live store."""

from yantrik.memory.forget.forgetter import finish_interrupted, forget, forget_one_fix
from yantrik.memory.forget.live import may_forget, plan_removal

__all__ = ["finish_interrupted", "forget", "forget_one_fix", "may_forget", "plan_removal"]
