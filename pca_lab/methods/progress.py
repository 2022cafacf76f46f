"""A progress bar for long fits."""

from collections.abc import Iterable

from tqdm import tqdm


def steps(count: int, label: str, show: bool) -> Iterable[int]:
    """range(count), with a progress bar on standard error if `show` is set."""
    return tqdm(range(count), desc=label) if show else range(count)
