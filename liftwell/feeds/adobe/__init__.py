"""Adobe Analytics Data Feeds."""

from liftwell.feeds.adobe.conversion import convert, sample_variables
from liftwell.feeds.adobe.deliveries import find_sources

__all__ = ["convert", "find_sources", "sample_variables"]
