"""What the records imply: graphs, statistics, the HTML page and the audit. `check` imports none of it."""
