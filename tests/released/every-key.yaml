version: 1
lang: ja
folders:
  magi: [docs/artifacts]
  adr: [docs/choices]
  plan: [.planning]
  debate: [docs/debates]
exclude: [drafts]
metrics:
  path: .claude/gabriel-metrics.log
  optional: true
  timeout-seconds: 600
rules:
  adr/missing-section: warning
  debate: off
since:
  atoms/state-columns: 2026-01-10
unwaivable: [verdict]
baseline: .magi-lint-baseline.json
deleted-logs:
  docs/artifacts/2026-01-05-magi-gone.md: it quoted patient records
required-sections: [Decision|決定]
vocabulary:
  read-columns: [Inputs]
  accepted: [Settled]
