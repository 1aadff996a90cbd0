"""A service whose collaborators a framework injects into private fields."""

import shutil
import subprocess

from tests.cli.conftest import Shell
from tests.support import pom, write_files

SOURCES = {
    "Autowired": """@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)
        public @interface Autowired {}""",
    "Stock": "public interface Stock { int left(String item); void reserve(String item, int count); }",
    "Mailer": """public class Mailer {
        public Mailer(java.net.Socket server) {}
        public boolean send(String text) { throw new IllegalStateException("no server"); }
    }""",
    "Orders": """public class Orders {
        @Autowired private Stock stock;
        @Autowired private Mailer mailer;

        public String place(String item, int count) {
            if (stock.left(item) < count) {
                return mailer.send("Out of " + item) ? "reordered" : "refused";
            }
            stock.reserve(item, count);
            return "placed";
        }

        public boolean plenty(Stock stock) {
            return stock.left("a") > 10 && this.stock.left("a") > 500;
        }
    }""",
}


def test_injected_fields_get_mocks_once_and_the_tests_pass_under_maven(tmp_path):
    sources = {
        f"src/main/java/shop/{name}.java": "package shop;\n" + text.replace("\n    ", "\n")
        for name, text in SOURCES.items()
    }
    write_files(tmp_path, {"pom.xml": pom(mockito=True), **sources})
    shell, target = Shell(tmp_path), "src/main/java/shop/Orders.java"
    branches = shell.json("generate", f"{target}:6", "--evaluations", 3000)["branches"]
    branches += shell.json("generate", f"{target}:14", "--evaluations", 3000)["branches"]
    assert [bool(branch["test"]) for branch in branches] == [True] * 8

    text = (tmp_path / "src/test/java/shop/OrdersTest.java").read_text()
    assert text.count("@Mock\n    private Stock stock;") == 1
    assert text.count("@InjectMocks\n    private Orders orders;") == 1
    assert "when(mailer.send(any())).thenReturn(true);" in text
    assert "verify(stock).reserve(" in text
    assert "verify(stock).left(" not in text
    command = [shutil.which("mvn"), "-B", "test"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
