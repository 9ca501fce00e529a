"""Explanations of values, conditions and refusals. They are worked out when asked for, and change nothing."""

from hoyle.explain.answers import Row, Why
from hoyle.explain.questions import (
    history_of,
    why_expression,
    why_interaction,
    why_member,
    why_mutation,
    why_refused,
    why_skill,
)
from hoyle.explain.values import why_value

__all__ = [
    "Row",
    "Why",
    "history_of",
    "why_expression",
    "why_interaction",
    "why_member",
    "why_mutation",
    "why_refused",
    "why_skill",
    "why_value",
]
