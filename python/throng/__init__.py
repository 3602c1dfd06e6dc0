"""Throng simulates many crowds at once, on a CPU or an NVIDIA GPU.

>>> import throng
>>> sim = throng.Simulation("counterflow", seed=3)
>>> sim.step(100)
100
>>> sim.positions.shape[1]
3
"""

from . import _core, installation
from .behaviours import load_behaviour
from .errors import DeviceError, Error, InputError, SceneWarning
from .many import run_all, step_all
from .simulation import ACTIVITIES, Simulation
from .studies import StudyResult, run_study
from .tables import DeviceArray, Map, Table
from .trajectories import Trajectories

installation.prepare()

__version__ = _core.release().split()[0]
__all__ = [
    "ACTIVITIES",
    "DeviceArray",
    "DeviceError",
    "Error",
    "InputError",
    "Map",
    "SceneWarning",
    "Simulation",
    "StudyResult",
    "Table",
    "Trajectories",
    "load_behaviour",
    "run_all",
    "run_study",
    "step_all",
]
