"""Reminders for tomorrow's bookings."""

import redis


def remind(booking_id: int) -> None:
    redis.Redis().rpush("reminders", booking_id)
