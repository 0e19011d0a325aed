"""The package's one exception."""


class Error(Exception):
    """A request that the file or the data cannot meet. The message names the cause."""
