"""Each library of assertions, by the name that the conventions give it."""

from branchlight.project.conventions import Style
from branchlight.write.frameworks.assertions import Assertions
from branchlight.write.frameworks.assertj import AssertJ
from branchlight.write.frameworks.hamcrest import Hamcrest
from branchlight.write.render.arrange import Arranger

_STYLES: dict[Style, type[Assertions]] = {"own": Assertions, "assertj": AssertJ, "hamcrest": Hamcrest}


def assertions_for(arranger: Arranger, style: Style) -> Assertions:
    wanted = _STYLES[style]
    return (wanted if wanted.needs and arranger.block.catalog.describe(wanted.needs) else Assertions)(
        arranger
    )


def sample_assertion(style: Style) -> str:
    return _STYLES[style].sample
