"""Store pilots in a workspace: reading the panel, and keeping each pilot's frozen method."""
