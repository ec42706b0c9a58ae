# A hook that is given file names never hears of a deletion, or of anything after `--no-verify`.
- id: magi-lint
  name: magi-lint
  description: Lint decision records (MAGI logs, ADRs, GSD plans, debates) as the commit will hold them.
  entry: magi-lint check --hook
  language: python
  # The extra that reads imports and code patterns. On Alpine, which has no wheel for it, override this with [].
  additional_dependencies: [".[code]"]
  pass_filenames: false
  always_run: true
  # pre-commit hides a passing hook's output, warnings included. The hook is silent when it has nothing to say.
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
