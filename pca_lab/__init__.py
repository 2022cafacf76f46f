"""Reference implementations, data, plots and checks for the pca-lab course."""

import lazy_loader

# Names load on first use, so that `check` never waits for scikit-learn.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
