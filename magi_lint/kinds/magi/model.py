"""A MAGI log as it was read."""

from magi_lint.kinds.deliberation.model import Log as Log
