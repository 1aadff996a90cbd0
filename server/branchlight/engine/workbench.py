"""What the engine's features work with."""

from dataclasses import dataclass

from branchlight.coverage.session import CoverageSession
from branchlight.engine.ledger import Ledger
from branchlight.engine.report import Report
from branchlight.project.settings import Settings
from branchlight.solve.portfolio import Solvers
from branchlight.solve.subject import Subject


@dataclass(frozen=True, eq=False)
class Workbench:
    """One measured file and the warm workers. It holds until the engine next loads or measures."""

    measured: Report
    ledger: Ledger
    solvers: Solvers
    session: CoverageSession
    settings: Settings

    @property
    def subject(self) -> Subject:
        return self.ledger.subject

    @property
    def report(self) -> Report:
        """With all that has been solved so far."""
        return self.ledger.over(self.measured)
