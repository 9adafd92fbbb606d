"""The record of the weights a bandit published, and the file that a feature-flag service reads."""
