"""Tables, networks and figures from the result files of relurate.

    results = relurate.load("out.h5")
    results.fits, results.configs, results.curves    # pandas tables
    results.model(fit)(x)                            # predictions

See also relurate.figures, relurate.tables and `python -m relurate --help`.
"""
from .errors import Error
from .model import Model
from .network import Network
from .results import Results, load

__all__ = ["Error", "Model", "Network", "Results", "load"]
