"""What Throng raises and warns of."""


class Error(RuntimeError):
    """Something has failed. The message is the one that the `throng` command would print."""


class InputError(Error, ValueError):
    """A scenario, a file or an argument is at fault. The simulation is as it was."""


class DeviceError(Error):
    """The GPU cannot be used, or has failed. A simulation on it cannot go on."""


class SceneWarning(UserWarning):
    """A result may not mean what you expect, for example because some people have no way out."""
