"""Reading the user's files into Parquet that follows one of a few contracts."""
