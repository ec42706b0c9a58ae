"""The kinds of record. A new kind is a new package and one entry here."""

from magi_lint.adr.kind import ADR
from magi_lint.debate.kind import DEBATES
from magi_lint.magi.kind import MAGI
from magi_lint.plans.kind import PLANS

KINDS = (MAGI, ADR, PLANS, DEBATES)
