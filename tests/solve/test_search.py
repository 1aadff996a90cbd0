"""The search alone, against the real JVM. Budgets are in evaluations, so no result depends on speed."""

from contextlib import contextmanager

import pytest

from branchlight.candidate.nodes import Call, Literal, Null, Prepared, Stub
from branchlight.candidate.tree import walk
from branchlight.job import Job
from branchlight.jvm.build.incremental import Build
from branchlight.jvm.javac.catalog import Catalog
from branchlight.jvm.javac.compiler import Compiler
from branchlight.jvm.sandbox.sandbox import Sandbox
from branchlight.solve.finishing import Listener
from branchlight.solve.portfolio import Budget, Solvers, solve
from branchlight.solve.results import Infeasible, Reachable, Unknown
from branchlight.solve.subject import Subject

IMPORTS = "".join(f"import java.{name}.*;" for name in ("io", "math", "time", "util", "util.function"))

# Every branch of each of these can be taken.
REACHABLE = {
    "Numbers": """public int f(int a, long b) {
        return 3 * a + 7 == 40_021 && b - a == 9_000_000_000L ? 1 : 0;
    }""",
    "Surface": """public static int f(double[] x, double[] y, double[][][] at) {
        if (x.length < 3 || y.length != x.length || at.length != x.length) return 0;
        if (at[2].length < 3 || at[2][2].length < 3) return 1;
        return x[0] < x[1] && x[1] < x[2] && y[0] < y[1] && y[1] < y[2] ? 2 : 3;
    }""",
    "Keyword": """public int f(String s) {
        if (s.length() > 6 && s.charAt(2) == '#' && s.endsWith("@eof")) return 1;
        switch (s.trim().toLowerCase()) { case "north": return 2; case "south": return 3; default: return 0; }
    }""",
    "Regex": r'public boolean f(String s) { if (s.matches("[A-Z]{2}-\\d{4}")) return true; return false; }',
    "Header": """public boolean f(InputStream in) throws IOException {
        return in.read() == 0x89 && in.read() == 'P' && in.read() == 'N' && in.read() == 'G';
    }""",
    "Sequence": """private final Deque<String> stack = new ArrayDeque<>(); private boolean open;
        public void open() { open = true; }
        public void push(String s) { if (open) stack.push(s); }
        public int state() { return stack.size() > 2 ? 2 : stack.isEmpty() ? 0 : 1; }""",
    "Registry": """private final Map<String, Integer> stock = new HashMap<>();
        public void put(String item, int count) { stock.put(item, count); }
        public boolean has(String item, int count) {
            Integer n = stock.get(item); return n != null && n > count;
        }""",
    "Built": """private final int size; private Built(int size) { this.size = size; }
        public static Builder builder() { return new Builder(); }
        public static final class Builder {
            private int size; private Builder() {}
            public Builder size(int size) { this.size = size; return this; }
            public Built build() { return new Built(size); }
        }
        public boolean big() { return size > 5000; }""",
    "Shapes": """public sealed interface Shape {} public record Circle(double r) implements Shape {}
        public record Group(List<Shape> parts) implements Shape {}
        public int f(Shape s) {
            if (s instanceof Circle c) return c.r() > 9.5 ? 1 : 2;
            return s instanceof Group g && g.parts().size() == 2 ? 3 : 4;
        }""",
    "Jdk": """public int f(LocalDate day, BigDecimal price, Optional<String> code, Locale locale) {
        if (day.getDayOfWeek() == DayOfWeek.SUNDAY) return 1;
        if (price.compareTo(new BigDecimal("250")) > 0) return 2;
        return code.isPresent() && locale.getLanguage().equals("de") ? 3 : 4;
    }""",
    "Bounded": """public <T extends Number & Comparable<T>> boolean f(List<? extends T> all, T floor) {
        for (T each : all) if (each.compareTo(floor) > 0) return true;
        return false;
    }""",
    "Kinds": """public int f(Object o) {
        return o instanceof long[] ? 1 : o instanceof Map ? 2 : o instanceof Kinds ? 3 : 0;
    }""",
    "Lambda": """public int f(IntPredicate test, Supplier<String> s) {
        return test.test(1) && s.get().isEmpty() ? 1 : 0;
    }""",
    "Reflective": """public int f(Class<?> type, java.lang.reflect.Field field) {
        if (type == Short.TYPE) return 1;
        if (type.isMemberClass() && !java.lang.reflect.Modifier.isStatic(type.getModifiers())) return 2;
        return java.lang.reflect.Modifier.isPrivate(field.getModifiers()) ? 3 : 4;
    }""",
    "TapeReader": """public int f(InputStream in) throws IOException {
        byte[] tape = in.readAllBytes();
        if (tape.length < 5) return 0;
        return Arrays.equals(Arrays.copyOf(tape, 4), TapeWriter.mark(tape[4])) ? 1 : 2;
    }""",
    "Text": """public int f(CharSequence text) {
        if (text instanceof String) return 0;
        return text.length() > 0 && text.charAt(0) == '#' ? 1 : 2;
    }""",
    "Columns": """public int f(Class<? extends Enum<?>> type) {
        int width = 0;
        if (type != null) for (Enum<?> each : type.getEnumConstants()) width += each.name().length();
        return width;
    }""",
    "Alias": "public int f(List<String> a, List<String> b) { return a != null && a == b ? 1 : 0; }",
    "Inner": "public class Part { public int f(int n) { return n > 3 ? 1 : 0; } }",
    "Handed": """public Iterator<Integer> upTo(int end) { return new Iterator<Integer>() {
        int at; public boolean hasNext() { return at < end; } public Integer next() { return at++; } }; }""",
    "Caught": """public int f(String s) {
        try { return Integer.parseInt(s) > 99 ? 1 : 0; } catch (NumberFormatException e) { return -1; }
    }""",
}
OTHERS = {
    "Filters": """public int f(String a, String b, String c, String d, Long e, Long g, Long h) {
        if (java.util.stream.Stream.of(a, b, c, d, e, g, h).filter(Objects::nonNull).count() > 1) return -1;
        return a != null ? 1 : h != null ? 2 : 0;
    }""",
    "Large": "public static int dead(int n) { return n > 9 && n < 5 ? 1 : 0; }"
    "public static boolean hashed(int n) { return (n * 31 ^ 0x5bd1e995) * 17 == 0x7ead1e55; }"
    + "".join(f"public static boolean over{k}(int n) {{ return n > 0; }}" for k in range(30)),
    "TapeWriter": """private final OutputStream out; public TapeWriter(OutputStream out) { this.out = out; }
        public void write(byte b) throws IOException { out.write(mark(b)); out.write(b); }
        static byte[] mark(byte b) {
            return java.nio.ByteBuffer.allocate(4).putInt(b * 0x5bd1e995 + 1).array();
        }""",
    "Fare": """public static int fare(int age) {
            if (age < 0) throw new IllegalArgumentException();
            return age < 18 ? 2 : 4;
        }
        public static int sum(int a, int b) { return a + b; }""",
    "Tidy": """private int limit; private String note;
        public void setLimit(int limit) { this.limit = limit; }
        public void setNote(String note) { this.note = note; }
        public int f(boolean strict, List<String> names) {
            return strict && limit > 250 ? names.size() : -1;
        }""",
    "Hidden": """private Hidden() {}
        private static class Part { static int f(int n) { return n == 77 ? 1 : 0; } }
        private static int never(int n) { return n > 0 ? 1 : 0; }
        static int viaPart(int n) { return Part.f(n + 7); }""",
    "Crashes": """public int share(int total, int people) { return total / people; }
        /** @throws ArithmeticException if there is nobody */
        public int documented(int total, int people) { return total / people; }
        public int length(String text) { return text.length(); }""",
    "Global": """private static int limit = 3;
        public static void setLimit(int wanted) { if (wanted > 0) limit = wanted; }
        public static boolean over(int n) { return n > limit; }""",
    "Basket": """private final List<String> items = new ArrayList<>();
        public void add(String item) { items.add(item); }
        public int size() { return items.size(); }
        public void clear() { items.clear(); }""",
    "Voucher": """public static class Code {
            public Code(String text, long... parts) {
                long sum = text.hashCode() * 31L + parts[0] * parts[1];
                if (sum != 2_011_612_460L) throw new IllegalStateException();
            }
        }
        private Code code; public void use(Code code) { this.code = Objects.requireNonNull(code); }
        public int f(int n) { return code != null && n > 40 ? 1 : 0; }""",
    "LazyTable": """private static long[] table;
        private static long[] table() {
            if (table == null) {
                long[] made = new long[64];
                for (int i = 0; i < 1_500_000; i++) made[i % 64] += i;
                table = made;
            }
            return table;
        }
        public static int f(int a) { return table().length + a == 4_711 ? 1 : 0; }""",
    "Gate": """private static boolean ready; private static long sum; public final int code;
        public Gate(int code) {
            if (!ready) for (int i = 0; i < 1_500_000; i++) sum += i;
            ready = true;
            if (code < 1000) throw new IllegalArgumentException();
            this.code = code;
        }""",
    "Keeper": "public static int f(Gate gate) { return gate.code > 2000 ? 1 : 0; }",
    "Printer": """public void print(int n) { print(new PrintWriter(System.out), n); }
        public void print(PrintWriter out, int n) { out.print(sign(new StringBuilder(), n)); }
        private Object sign(StringBuilder text, int n) { return text.append(n < 0 ? "-" : "+"); }""",
    "Loops": """public long sum(int n) { long sum = 0; for (int i = 0; i < n; i++) sum += i; return sum; }
        public int halve(int n) { int steps = 0; while (n != 1) { n /= 2; steps++; } return steps; }
        public int open(String s) { return s.hashCode() == 123_456_789 ? 1 : 0; }""",
    "Checked": """public static int area(int width, int height) {
            Rules.positive(width - 3); Rules.positive(height - 3); return width * height; }
        public static String label(String code, List<String> parts) {
            Rules.positive(code.length() - 2); Rules.positive(parts.size() - 1); return code + parts; }""",
    "Rules": "static void positive(int n) { if (n <= 0) throw new IllegalArgumentException(); }",
    "Flags": "public enum Feature { "
    + ", ".join(f"F{k}" for k in range(400))
    + """ }
        private final Set<Feature> on = new HashSet<>();
        public void enable(Feature feature) { on.add(feature); }
        public int f() { return on.contains(Feature.F7) && on.contains(Feature.F311) ? 1 : 0; }""",
    "Named": "".join(f"public static class K{k} {{ Object own = K{k}.class; }}" for k in range(120))
    + "public int f(Class<?> a, Class<?> b) { return a == K7.class && b == K99.class ? 1 : 0; }",
    "Service": """public interface Repo { long count(String kind); String owner(int id); void save(); }
        private final Repo repo; public Service(Repo repo) { this.repo = repo; }
        public int f() { return repo.count("a") > 1000 && "root".equals(repo.owner(1)) ? 1 : 0; }""",
}
VOUCHER_TEST = """package demo;
class VoucherTest {
    private static final String TEXT = "Bar";
    private Voucher voucher;
    @org.junit.jupiter.api.BeforeEach void start() { voucher = new Voucher(); }
    @org.junit.jupiter.api.Test void small() {
        int first = 44_819;
        Voucher.Code code = new Voucher.Code(TEXT, first, 44_837);
        voucher.use(code);
        org.junit.jupiter.api.Assertions.assertEquals(0, voucher.f(1));
    }
}"""


@pytest.fixture(scope="module")
def solved(make_project, jdk):
    sources = {
        f"demo/{name}.java": f"package demo; {IMPORTS} public class {name} {{\n{body}\n}}"
        for name, body in (REACHABLE | OTHERS).items()
    }
    with solver_of(make_project(sources, {"demo/VoucherTest.java": VOUCHER_TEST}, mockito=True), jdk) as run:
        yield run


@contextmanager
def solver_of(project, jdk):
    folder = project.modules[0].main_sources[0] / "demo"
    compiler, solvers = Compiler(jdk), Solvers(Sandbox(jdk))
    snapshot = Build(project, project.modules[0], compiler).update(sorted(folder.iterdir()), Job())
    catalog = Catalog(compiler, snapshot)

    def run(name, seed=0, evaluations=20_000, using="search", seconds=None, listener=None, **more):
        file = snapshot.files[folder / f"{name}.java"]
        subject = Subject(file, snapshot, catalog, compiler)
        budget = Budget(seconds, evaluations, seed, using, **more)
        return solve(
            subject, [*file.methods, *file.branches], solvers, budget, Job(), (), listener or Listener()
        )

    try:
        yield run
    finally:
        solvers.close()
        compiler.close()


def verdict(solution, condition, outcome):
    (found,) = (
        verdict
        for goal, verdict in solution.verdicts.items()
        if getattr(goal, "outcome", None) == outcome and goal.decision.condition == condition
    )
    return found


def literals(candidate):
    return [node.value for node in walk(candidate) if isinstance(node, Literal)]


@pytest.mark.parametrize("name", REACHABLE)
def test_every_branch_is_reached(solved, name):
    verdicts = solved(name).verdicts
    assert len(verdicts) >= 3
    assert {goal: found for goal, found in verdicts.items() if not isinstance(found, Reachable)} == {}


def test_several_arguments_are_left_out_at_once(solved):
    verdicts = solved("Filters", evaluations=300).verdicts.values()
    assert [isinstance(each, Reachable) for each in verdicts] == [True] * 7


def test_a_table_that_is_filled_on_first_use_does_not_pass_for_a_hang(solved):
    found = verdict(solved("LazyTable", evaluations=4000), "table().length + a == 4_711", "true")
    assert literals(found.witness.candidate) == [4_711 - 64]


def test_a_table_may_be_filled_by_an_argument_whose_constructor_then_throws(solved):
    found = verdict(solved("Keeper", evaluations=4000), "gate.code > 2000", "true")
    assert literals(found.witness.candidate) == [2001]


def test_without_mockito_a_fake_overrides_what_is_called_but_never_the_code_under_test(make_project, jdk):
    plugin = """package demo; public abstract class Plugin {
        public String title() { return null; } public int rank() { return 0; }
        public int level() { return rank() == 7 ? 1 : 0; } }"""
    host = """package demo; public class Host {
        public int f(Plugin plugin) { return plugin.title() == null ? 0 : plugin.rank() == 7 ? 1 : 2; } }"""
    with solver_of(make_project({"demo/Plugin.java": plugin, "demo/Host.java": host}), jdk) as run:
        witness = verdict(run("Host"), "plugin.rank() == 7", "true").witness
        (fake,) = witness.candidate.act.arguments
        assert {answer.method.name for answer in fake.answers} == {"title", "rank"}
        assert isinstance(verdict(run("Plugin", evaluations=1000), "rank() == 7", "true"), Unknown)


def test_a_method_that_checks_its_arguments_gets_a_test_that_passes_the_checks(solved):
    witnesses = solved("Checked", evaluations=3000).witnesses
    returned = {w.candidate.act.member.name for w in witnesses if w.observation.ending == "returned"}
    assert returned == {"area", "label"}


def test_the_constants_that_a_condition_names_are_tried_first(solved):
    found = verdict(solved("Flags", evaluations=600), "on.contains(Feature.F311)", "true")
    steps = found.witness.candidate.act.receiver.steps
    assert {step.arguments[0].field.name for step in steps} == {"F7", "F311"}


def test_the_classes_that_a_condition_names_are_tried_first(solved):
    found = verdict(solved("Named", evaluations=200), "b == K99.class", "true")
    assert [given.of.name for given in found.witness.candidate.act.arguments] == [
        "demo.Named$K7",
        "demo.Named$K99",
    ]


def test_inputs_sit_on_the_boundary_and_no_test_is_redundant(solved):
    inputs = [literals(witness.candidate) for witness in solved("Fare").witnesses]
    assert inputs == [[-1], [17], [18], [2, 3]]


def test_a_witness_keeps_only_the_calls_that_matter_and_does_not_crash_on_null(solved):
    witness = verdict(solved("Tidy"), "limit > 250", "true").witness
    receiver = witness.candidate.act.receiver
    assert isinstance(receiver, Prepared)
    assert [(step.member.name, step.arguments[0].value) for step in receiver.steps] == [("setLimit", 251)]
    assert not any(isinstance(node, Null) for node in walk(witness.candidate))
    assert witness.observation.ending == "returned"


def test_private_code_is_reached_through_its_callers_or_not_at_all(solved):
    solution = solved("Hidden", evaluations=2000)
    act = verdict(solution, "n == 77", "true").witness.candidate.act
    assert isinstance(act, Call)
    assert (act.member.name, literals(act)) == ("viaPart", [70])
    assert verdict(solution, "n > 0", "true") == Unknown("no call was found that gets into the method")


def test_only_an_undocumented_crash_on_real_arguments_is_a_finding(solved):
    (finding,) = solved("Crashes").findings
    assert (finding.kind, finding.line, finding.message) == (
        "crash",
        2,
        "divides by zero (ArithmeticException)",
    )
    assert literals(finding.candidate) == [0, 0]


def test_a_global_setter_is_withheld_and_not_the_tests_that_it_would_break(solved):
    solution = solved("Global", evaluations=2000)
    assert (
        verdict(solution, "wanted > 0", "true").reason
        == "the call leaves static state changed for other tests"
    )
    assert literals(verdict(solution, "n > limit", "true").witness.candidate) == [4]


def test_a_getter_or_a_reset_is_called_on_an_object_that_holds_something(solved):
    witnesses = {witness.candidate.act.member.name: witness for witness in solved("Basket").witnesses}
    assert witnesses["size"].observation.result.value == 1
    assert [step.member.name for step in witnesses["clear"].candidate.act.receiver.steps] == ["add"]


def test_an_object_that_chance_cannot_build_is_taken_from_the_existing_tests(solved):
    candidate = verdict(solved("Voucher", evaluations=2000), "n > 40", "true").witness.candidate
    assert sorted(literals(candidate), key=str) == [41, 44_819, 44_837, "Bar"]


def test_output_goes_where_a_test_can_read_it(solved):
    solution = solved("Printer")
    for outcome in ("true", "false"):
        assert len(verdict(solution, "n < 0", outcome).witness.candidate.act.arguments) == 2


def test_an_endless_loop_is_a_finding_and_a_long_count_is_not(solved):
    findings = solved("Loops", evaluations=3000).findings
    assert [(finding.kind, finding.candidate.act.member.name) for finding in findings] == [("hang", "halve")]


def test_a_mocks_answers_are_searched(solved):
    candidate = verdict(solved("Service"), '"root".equals(repo.owner(1))', "true").witness.candidate
    (stub,) = (node for node in walk(candidate) if isinstance(node, Stub))
    assert stub.mock
    assert {answer.method.name: answer.value.value for answer in stub.answers} == {
        "count": 2000,
        "owner": "root",
    }


def test_a_seed_and_a_count_of_evaluations_fix_the_result(solved):
    first, second = (
        [w.candidate for w in solved("Keyword", seed=5, evaluations=1500).witnesses] for _ in "ab"
    )
    assert first == second != []


@pytest.mark.parametrize("seconds", [None, 600])
def test_a_large_class_leaves_z3_what_the_search_missed(solved, seconds):
    solution = solved("Large", evaluations=400, using="both", seconds=seconds)
    others = [each for each in solution.verdicts.values() if not isinstance(each, Reachable)]
    assert others == [verdict(solution, "n < 5", "true")]
    assert isinstance(others[0], Infeasible)
