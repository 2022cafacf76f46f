"""From the motion capture's joint angles to a stick figure."""

import numpy as np
from scipy.spatial.transform import Rotation

from pca_lab.arrays import Array


def bones(hierarchy: str, pose: Array) -> Array:
    """The two ends of each bone (bones × 2 × 3) for one row of angles, with the hips held still."""
    angles = iter(np.vstack([np.zeros(3), pose.reshape(-1, 3)]))
    chain, found = [(np.zeros(3), Rotation.identity())], []
    for word, *values in map(str.split, hierarchy.strip().splitlines()):
        position, turn = chain[-1]
        if word == "OFFSET":
            chain.append((position + turn.apply(np.array(values, dtype=float)), turn))
            found.append([position, chain[-1][0]])
        elif word == "CHANNELS":
            chain[-1] = position, turn * Rotation.from_euler("ZYX", next(angles), degrees=True)
        elif word == "}":
            chain.pop()
    return np.array(found)
