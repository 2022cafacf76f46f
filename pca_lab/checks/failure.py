"""What a check raises."""


class CheckFailed(AssertionError):
    """A diagnosis of a wrong answer.

    `headline` says what is wrong and holds none of the drawn inputs. `str()` adds the evidence:
    a small input and what came back. `mistake` is a stable name that a class report can count,
    and `section` is the heading of the lecture section to revisit. A `vague` diagnosis tells of a
    symptom, or guesses at a cause.
    """

    def __init__(
        self, headline: str, mistake: str, section: str, evidence: str = "", vague: bool = False
    ) -> None:
        super().__init__(f"{headline}\n{evidence}".rstrip())
        self.headline = headline
        self.mistake = mistake
        self.section = section
        self.evidence = evidence
        self.vague = vague

    def adding(self, sentence: str) -> "CheckFailed":
        """The same diagnosis, with one more sentence in its headline."""
        return CheckFailed(f"{self.headline} {sentence}", self.mistake, self.section, self.evidence)

    def _render_traceback_(self) -> list[str]:
        # IPython shows these lines in place of a traceback through the checker's own code.
        return f"✗ {self}".splitlines()
