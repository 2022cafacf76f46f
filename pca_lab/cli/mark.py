def mark() -> None:
    raise NotImplementedError
