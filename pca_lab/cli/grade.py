def grade() -> None:
    raise NotImplementedError
