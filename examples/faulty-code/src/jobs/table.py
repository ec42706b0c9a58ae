"""The job table."""

import sqlite3


def enqueue(database: sqlite3.Connection, job: str, booking_id: int) -> None:
    database.execute("INSERT INTO jobs VALUES (?, ?)", (job, booking_id))
