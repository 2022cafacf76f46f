def start() -> None:
    raise NotImplementedError
