from tests.write.desk import of

REPORT = """package paper;
import java.io.*;
public class Report {
    private final Writer log;
    public Report(Writer log) { this.log = log; }
    public void print(PrintWriter out, int pages) { out.print(pages + " pages"); }
}"""


def test_what_is_written_through_a_wrapper_is_read_from_the_buffer_behind_it(make_project, open_desk):
    desk = open_desk(make_project({"paper/Report.java": REPORT}), "paper/Report.java")
    buffer = desk.new(of("java.io.StringWriter"), name="<init>()")
    out = desk.new(of("java.io.PrintWriter"), buffer, name="<init>(Ljava/io/Writer;)")
    (test,) = desk.write(desk.witnesses(desk.call(desk.new(None, buffer), "print", out, 2))).tests
    assert test.name.startswith("printWritesOutput")
    assert 'print writes "2 pages"' in test.source
    assert "new Report(new StringWriter());" in test.source
    assert "new PrintWriter(stringWriter);" in test.source
    assert 'assertEquals("2 pages", stringWriter.toString());' in test.source
