# The tools come from this checkout's own environment: run `make dev` first.
repos:
  - repo: local
    hooks:
      - id: magi-lint
        name: magi-lint
        entry: .venv/bin/magi-lint check --hook --strict
        language: system
        pass_filenames: false
        always_run: true
        verbose: true
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --check
        language: system
        types: [python]
      - id: mypy
        name: mypy
        entry: .venv/bin/mypy
        language: system
        files: ^magi_lint/
        pass_filenames: false
