"""Every kind of assertion as a Hamcrest matcher. test_rendering.py says how to update what is expected."""

from tests.write.kinds import CASES, SOURCES
from tests.write.test_rendering import check, with_libraries, write_all

NEIGHBOUR = """package kinds;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import org.junit.jupiter.api.Test;

class OtherTest {
    @Test
    void shouldAdd() {
        assertThat(1 + 1, is(2));
    }
}
"""


def test_hamcrest(open_desk, make_project):
    project = make_project(SOURCES, {"kinds/OtherTest.java": NEIGHBOUR})
    _, written = write_all(open_desk, project, **with_libraries("junit5", "org.hamcrest:hamcrest:3.0"))
    check("hamcrest.txt", CASES, written)
