"""A small Maven project, for the tests of the command line and the language server."""

from collections.abc import Mapping
from pathlib import Path

from tests.support import pom, write_files

MAIN = "src/main/java/shop"
TEST = "src/test/java/shop"

TICKETS = """package shop;

public class Tickets {
    private static final boolean FREE = false;

    private Tickets() {}

    public static int fare(int age, boolean member) {
        if (FREE) {
            return 0;
        }
        if (age < 18) {
            return member ? 1 : 2;
        }
        if (age < 5) {
            return 0;
        }
        return 4;
    }

    public static int refund(int paid) {
        return paid > 100 ? 100 : paid;
    }

    public static String currency() {
        return "EUR";
    }
}
"""

TICKETS_TEST = """package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class TicketsTest {
    @Test
    void adultsPay4() {
        assertEquals(4, Tickets.fare(30, false));
    }
}
"""

STOCK = """package shop;

public class Stock {
    public static boolean isLow(int count) {
        if (count < 3) {
            return true;
        }
        return false;
    }
}
"""

HARD = f"""package shop;

public class Lock {{
    public static boolean opens(String word) {{
        return java.util.UUID.nameUUIDFromBytes(word.getBytes()).getLeastSignificantBits() == -7L;
    }}

    public static boolean fits(String word) {{
        long bits = java.util.UUID.nameUUIDFromBytes(word.getBytes()).getLeastSignificantBits();
        return {" || ".join(f"bits == -{number}L" for number in range(1, 36))};
    }}

    public static int size() {{
        return 1;
    }}
}}
"""
"""No solver opens it, and the search has patience for each condition, so it goes on until it is stopped."""


def write_shop(root: Path, changes: Mapping[str, str | bytes | None] | None = None) -> Path:
    """`changes` add files or replace them; None leaves one out."""
    files = {
        "pom.xml": pom(),
        f"{MAIN}/Tickets.java": TICKETS,
        f"{MAIN}/Stock.java": STOCK,
        f"{TEST}/TicketsTest.java": TICKETS_TEST,
        **(changes or {}),
    }
    write_files(root, {name: content for name, content in files.items() if content is not None})
    return root.resolve()


def with_test(body: str) -> str:
    """The test class, with one more test."""
    return (
        TICKETS_TEST.removesuffix("}\n")
        + f"\n    @Test\n    void other() throws Exception {{ {body} }}\n}}\n"
    )


def contents(root: Path) -> dict[str, bytes]:
    return {
        path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()
    }
