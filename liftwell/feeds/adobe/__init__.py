"""Adobe Analytics Data Feeds."""

from liftwell.feeds.adobe.conversion import convert
from liftwell.feeds.adobe.deliveries import find_sources

__all__ = ["convert", "find_sources"]
