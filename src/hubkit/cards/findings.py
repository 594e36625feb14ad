"""What a check reports. The wording of each finding is in the language pack."""

from dataclasses import dataclass, field

from hubkit.cards.data_figures import shorten
from hubkit.cards.wording import Wording
from hubkit.core.display import Table, as_html
from hubkit.core.messages import msg, translate


@dataclass(frozen=True)
class Finding:
    code: str
    blocking: bool  # it stops a push; the others are for a person to weigh
    file: str
    problem: str
    fix: str

    def __str__(self) -> str:
        return f"{self.file}: {self.problem} {self.fix}"


@dataclass(frozen=True)
class CardReport:
    findings: list[Finding]
    ok: bool

    def _repr_html_(self) -> str:
        rows = [
            [msg("must fix") if one.blocking else msg("note"), one.file, one.problem, one.fix] for one in self.findings
        ]
        verdict = [translate(msg("Nothing in the card stops a push."))] * self.ok
        return as_html(*[Table(["", msg("File"), msg("Problem"), msg("Fix")], rows)] * bool(rows), *verdict)


@dataclass(frozen=True)
class Findings:
    wording: Wording
    found: list[Finding] = field(default_factory=list)

    def block(self, code: str, file: str = "README.md", **values: object) -> None:
        self._add(code, True, file, values)

    def note(self, code: str, file: str = "README.md", **values: object) -> None:
        self._add(code, False, file, values)

    def _add(self, code: str, blocking: bool, file: str, values: dict[str, object]) -> None:
        # A card can come from anyone, and this goes to a terminal.
        shown = {name: "".join(c if c.isprintable() else " " for c in shorten(value)) for name, value in values.items()}
        problem, fix = (self.wording.plain(f"{part}.{code}", **shown) for part in ("problem", "fix"))
        self.found.append(Finding(code, blocking, file, problem, fix))

    def report(self) -> CardReport:
        findings = sorted(dict.fromkeys(self.found), key=lambda finding: not finding.blocking)
        return CardReport(findings, not any(finding.blocking for finding in findings))
