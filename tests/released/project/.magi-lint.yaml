# magi-lint needs no settings for the standard layout; this file marks the project's root.
version: 1
