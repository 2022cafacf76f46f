"""`python -m pca_lab` is the `pca-lab` command."""

from pca_lab.cli import main

if __name__ == "__main__":
    main()
