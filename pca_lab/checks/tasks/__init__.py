"""One module of tasks a lesson. Each has a tuple `TASKS`, found without registration."""
