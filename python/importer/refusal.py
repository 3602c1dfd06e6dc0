"""The one error that is the file's fault."""


class Refusal(Exception):
    """Its text follows the file's name."""
