"""Times as people type them."""


def seconds(text: str) -> float:
    """A time such as `90` or `1:30`, in seconds. Anything else raises `ValueError`."""
    try:
        return float(text)
    except ValueError:
        from earwitness.tables import seconds_in  # Most times can do without its imports.

        return seconds_in(text, 1.0, pointed=True)
