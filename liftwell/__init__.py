"""The Liftwell command, definitions, feed readers, publishing and report."""
