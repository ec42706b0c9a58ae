"""`mv`, `renumber`, `supersede`, `set-status`, `index` and `check --fix`."""
