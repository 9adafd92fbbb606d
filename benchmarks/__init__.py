"""Timings of Liftwell through the interfaces that users call."""
