"""Among mocks, a test's name and checks say what sets it apart from the method's other tests."""

import pytest

from tests.write.desk import code_of, of

INBOX = """package inbox;
public class Inbox {
    public interface Queue { void log(); void ack(); void retry(); boolean postpone(int seconds); }
    public interface Codes { String findName(String code); }
    private final Queue queue;
    public Inbox(Queue queue) { this.queue = queue; }
    public void handle(boolean sound) {
        queue.log();
        if (sound) queue.ack(); else queue.retry();
    }
    public int poll(boolean busy) {
        if (busy) queue.postpone(30);
        return 0;
    }
    public static String page(Codes codes, String code) {
        if (code == null) return "form";
        codes.findName(code);
        return "form";
    }
    public static int crash(Codes codes) { return codes.findName("a").length(); }
}"""


@pytest.fixture(scope="module")
def written(make_project, open_desk):
    desk = open_desk(make_project({"inbox/Inbox.java": INBOX}, mockito=True), "inbox/Inbox.java")
    inbox = desk.new(None, desk.stub(of("inbox.Inbox$Queue"), mock=True))
    codes = desk.stub(of("inbox.Inbox$Codes"), mock=True)
    calls = [
        *(desk.call(inbox, method, flag) for method in ("handle", "poll") for flag in (True, False)),
        *(desk.call(None, "page", codes, code) for code in (None, "abc")),
        desk.call(None, "crash", codes),
    ]
    return desk.write(desk.witnesses(*calls))


def test_a_name_gives_the_command_that_only_this_call_gives(written):
    sound, unsound = (test.name for test in written.tests[:2])
    assert (sound, unsound) == ("handleAcksWhenSound", "handleRetriesWhenNotSound")


def test_a_call_whose_answer_is_dropped_is_a_command(written):
    busy, idle = (code_of(test.source) for test in written.tests[2:4])
    assert "verify(queue).postpone(30);" in busy
    assert "verifyNoInteractions(queue);" in idle


def test_a_guard_that_only_spares_a_lookup_is_checked_by_that(written):
    assert "verifyNoInteractions(codes);" in code_of(written.tests[4].source)


def test_no_test_pins_a_crash_on_a_mocks_null(written):
    assert [each.witness.candidate.act.member.name for each in written.rejected] == ["crash"]
    assert "from a mock" in written.rejected[0].reason
