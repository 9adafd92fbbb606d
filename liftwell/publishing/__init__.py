"""Handing a finished build to BI tools, all or nothing."""
