"""The readers of `throng import`. The program holds these files, and runs them with the user's Python."""
