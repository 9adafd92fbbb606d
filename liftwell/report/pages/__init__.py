"""What each page says and shows. Nothing here knows HTML."""
