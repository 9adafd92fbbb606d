"""`liftwell plan` and `liftwell validate`: what a workspace's own traffic can show."""
