def release() -> None:
    raise NotImplementedError
