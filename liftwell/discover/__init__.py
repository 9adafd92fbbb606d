"""Finding out what a workspace's feeds hold."""
