"""The kinds of record. A new kind is a new package and one entry here."""

from magi_lint.code.enforce import rules as enforce
from magi_lint.code.references import rules as references
from magi_lint.core.kind import Catalogue
from magi_lint.decisions import rules as logs
from magi_lint.engine.opening import all_rules
from magi_lint.kinds.adr.kind import ADR
from magi_lint.kinds.debate.kind import DEBATES
from magi_lint.kinds.magi.kind import MAGI
from magi_lint.kinds.plans.kind import PLANS

KINDS = (MAGI, ADR, PLANS, DEBATES)
CATALOGUE = Catalogue(KINDS, shared_rules=[*logs.RULES, *references.RULES, *enforce.RULES])
RULES = all_rules(CATALOGUE)
