def text_cell(value: object) -> str:
    """A user's text as a CSV cell that a spreadsheet will not run as a formula."""
    text = str(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
