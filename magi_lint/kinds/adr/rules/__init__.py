"""The `adr/` rules, and how much a finding shows."""

MOST_NAMED = 3
MOST_RELATED = 6
LONGEST_SHOWN = 120
#: These two shape the subjects in stored baselines, so they cannot change.
LONGEST_SUBJECT = 200
MOST_IN_A_SUBJECT = 20
