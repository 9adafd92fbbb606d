"""Priors learned from past tests, posteriors, and the probability of being best."""
