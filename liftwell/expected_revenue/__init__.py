"""Training, storing and applying revenue models in a workspace."""
