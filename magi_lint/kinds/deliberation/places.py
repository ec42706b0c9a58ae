"""Where deliberations are kept, be they logs or debates."""

LOG_FOLDERS = ("docs/artifacts",)
