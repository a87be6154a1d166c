"""The remote seat: an agent behind a URL, which speaks the REST Games protocol."""

from battlepy.seats.remote.seat import remote_seat

__all__ = ["remote_seat"]
