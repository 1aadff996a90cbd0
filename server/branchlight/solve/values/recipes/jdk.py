"""How a person makes the JDK's common types."""

from branchlight.solve.values.recipes.model import Library, Recipe, recipe


def _broken(name: str) -> Recipe:
    """An unconnected pipe: a stream whose every use throws an IOException."""
    return Recipe(f"java.io.Piped{name}()", weight=0.06)


def _fields(owner: str, names: str) -> list[Recipe]:
    return [Recipe(f"{owner}.{name}") for name in names.split()]


_DAYS = ((2024, 3, 15), (2024, 2, 29), (2023, 12, 31), (2024, 3, 17), (1999, 1, 1))
_STRING_READER = recipe("java.io.StringReader(String)")
_BYTES_IN = recipe("java.io.ByteArrayInputStream(byte[])")
_LOCAL_DATE = recipe("java.time.LocalDate.of(int,int,int)", *_DAYS, (2999, 1, 1))
_INSTANT = recipe(
    "java.time.Instant.parse(CharSequence)",
    "2024-03-15T10:30:00Z",
    "2024-03-16T22:00:00Z",
    "1999-12-31T23:59:59Z",
    "2999-01-01T00:00:00Z",
)
_OFFSETS = [recipe("java.time.ZoneOffset.UTC"), recipe("java.time.ZoneOffset.ofHours(int)", (2,), (-5,))]
_DATE_FORMAT = recipe("java.text.SimpleDateFormat(String)", "yyyy-MM-dd")
_COMPLETED = recipe("java.util.concurrent.CompletableFuture.completedFuture(Object)")
_EXCEPTIONS = [
    recipe("java.lang.IllegalStateException(String)"),
    recipe("java.lang.IllegalArgumentException(String)"),
]

ANNOTATION_OF_CLASS = recipe("java.lang.Class.getAnnotation(Class)")
DECLARED = {
    "field": recipe("java.lang.Class.getDeclaredField(String)"),
    "method": recipe("java.lang.Class.getDeclaredMethod(String,Class[])"),
}
NEW_OBJECT = recipe("java.lang.Object()")
BYTES_OF_TEXT = recipe("java.lang.String.getBytes(Charset)")
CHARS_OF_TEXT = recipe("java.lang.String.toCharArray()")
LATIN_1 = recipe("java.nio.charset.StandardCharsets.ISO_8859_1")
UTF_8 = recipe("java.nio.charset.StandardCharsets.UTF_8")

_VALUES: dict[str, list[Recipe]] = {
    "java.lang.StringBuilder": [
        recipe("java.lang.StringBuilder()"),
        recipe("java.lang.StringBuilder(String)"),
    ],
    "java.lang.StringBuffer": [recipe("java.lang.StringBuffer()"), recipe("java.lang.StringBuffer(String)")],
    "java.lang.Appendable": [
        recipe("java.lang.StringBuilder()"),
        recipe("java.io.StringWriter()"),
        _broken("Writer"),
    ],
    "java.lang.Readable": [_STRING_READER],
    "java.lang.Throwable": [
        *_EXCEPTIONS,
        recipe("java.io.IOException(String)"),
        recipe("java.lang.Error(String)"),
    ],
    "java.lang.Exception": [*_EXCEPTIONS, recipe("java.io.IOException(String)")],
    "java.lang.RuntimeException": [*_EXCEPTIONS, recipe("java.lang.RuntimeException(String,Throwable)")],
    "java.lang.Thread": [recipe("java.lang.Thread()")],
    "java.lang.ClassLoader": [recipe("java.lang.ClassLoader.getSystemClassLoader()")],
    "java.lang.reflect.Method": [
        recipe(
            "java.lang.Class.getMethod(String,Class[])", "toString", "hashCode", "length", "size", "getClass"
        )
    ],
    "java.lang.reflect.Constructor": [recipe("java.lang.Class.getConstructor(Class[])")],
    "java.lang.reflect.Field": [recipe("java.lang.Class.getField(String)", "MAX_VALUE", "TYPE")],
    "java.lang.reflect.Type": [recipe("java.lang.Class.getGenericSuperclass()")],
    "java.io.Reader": [_STRING_READER, _broken("Reader")],
    "java.io.StringReader": [_STRING_READER],
    "java.io.BufferedReader": [recipe("java.io.BufferedReader(Reader)")],
    "java.io.Writer": [recipe("java.io.StringWriter()"), _broken("Writer")],
    "java.io.StringWriter": [recipe("java.io.StringWriter()")],
    "java.io.PrintWriter": [recipe("java.io.PrintWriter(Writer)")],
    "java.io.PrintStream": [recipe("java.io.PrintStream(OutputStream)")],
    "java.io.InputStream": [_BYTES_IN, _broken("InputStream")],
    "java.io.OutputStream": [recipe("java.io.ByteArrayOutputStream()"), _broken("OutputStream")],
    "java.io.ByteArrayOutputStream": [recipe("java.io.ByteArrayOutputStream()")],
    "java.io.DataInput": [recipe("java.io.DataInputStream(InputStream)")],
    "java.io.DataOutput": [recipe("java.io.DataOutputStream(OutputStream)")],
    "java.io.ObjectOutput": [recipe("java.io.ObjectOutputStream(OutputStream)")],
    "java.io.Closeable": [_STRING_READER],
    "java.math.BigDecimal": [
        recipe("java.math.BigDecimal(String)", "10.50", "0.01", "-2.5", "100", "1000.00"),
        recipe("java.math.BigDecimal.valueOf(long)"),
        *_fields("java.math.BigDecimal", "ZERO ONE"),
    ],
    "java.math.BigInteger": [
        recipe("java.math.BigInteger.valueOf(long)"),
        recipe("java.math.BigInteger.valueOf(long)"),
        recipe("java.math.BigInteger(String)", "100000000000000000000", "-100000000000000000000"),
    ],
    "java.math.MathContext": _fields("java.math.MathContext", "DECIMAL64 UNLIMITED"),
    "java.net.URI": [
        recipe("java.net.URI.create(String)", "https://example.invalid/a?b=c", "urn:example:a", "a/b")
    ],
    "java.net.URL": [recipe("java.net.URI.toURL()")],
    "java.net.InetAddress": [recipe("java.net.InetAddress.getLoopbackAddress()")],
    "java.nio.ByteBuffer": [
        recipe("java.nio.ByteBuffer.wrap(byte[])"),
        recipe("java.nio.ByteBuffer.allocate(int)"),
    ],
    "java.nio.CharBuffer": [
        recipe("java.nio.CharBuffer.wrap(char[])"),
        recipe("java.nio.CharBuffer.allocate(int)"),
    ],
    "java.nio.ByteOrder": _fields("java.nio.ByteOrder", "BIG_ENDIAN LITTLE_ENDIAN"),
    "java.nio.channels.ReadableByteChannel": [recipe("java.nio.channels.Channels.newChannel(InputStream)")],
    "java.nio.channels.WritableByteChannel": [recipe("java.nio.channels.Channels.newChannel(OutputStream)")],
    "java.nio.charset.Charset": [
        UTF_8,
        LATIN_1,
        *_fields("java.nio.charset.StandardCharsets", "US_ASCII UTF_16"),
    ],
    "java.text.DateFormat": [_DATE_FORMAT],
    "java.text.SimpleDateFormat": [_DATE_FORMAT],
    "java.text.NumberFormat": [recipe("java.text.NumberFormat.getInstance(Locale)")],
    "java.text.Format": [recipe("java.text.NumberFormat.getInstance(Locale)"), _DATE_FORMAT],
    "java.sql.Date": [recipe("java.sql.Date(long)")],
    "java.sql.Time": [recipe("java.sql.Time(long)")],
    "java.sql.Timestamp": [recipe("java.sql.Timestamp(long)")],
    "java.time.Clock": [recipe("java.time.Clock.fixed(Instant,ZoneId)")],
    "java.time.Duration": [
        recipe(f"java.time.Duration.of{unit}(long)") for unit in ("Seconds", "Minutes", "Hours", "Days")
    ],
    "java.time.Instant": [_INSTANT, recipe("java.time.Instant.ofEpochSecond(long)")],
    "java.time.LocalDate": [_LOCAL_DATE],
    "java.time.LocalTime": [recipe("java.time.LocalTime.of(int,int)", (10, 30), (0, 0), (18, 0), (23, 59))],
    "java.time.LocalDateTime": [
        recipe("java.time.LocalDateTime.of(int,int,int,int,int)", *((*day, 10, 30) for day in _DAYS))
    ],
    "java.time.MonthDay": [recipe("java.time.MonthDay.of(int,int)", (3, 15), (2, 29))],
    "java.time.OffsetDateTime": [recipe("java.time.LocalDateTime.atOffset(ZoneOffset)")],
    "java.time.Period": [recipe("java.time.Period.of(int,int,int)"), recipe("java.time.Period.ofDays(int)")],
    "java.time.Year": [recipe("java.time.Year.of(int)", (2024,), (1999,))],
    "java.time.YearMonth": [recipe("java.time.YearMonth.of(int,int)", (2024, 3), (2023, 12))],
    "java.time.ZoneId": [*_OFFSETS, recipe("java.time.ZoneId.of(String)", "Europe/Paris")],
    "java.time.ZoneOffset": _OFFSETS,
    "java.time.ZonedDateTime": [recipe("java.time.LocalDateTime.atZone(ZoneId)")],
    "java.time.format.DateTimeFormatter": _fields(
        "java.time.format.DateTimeFormatter", "ISO_DATE ISO_DATE_TIME"
    ),
    "java.time.temporal.Temporal": [_LOCAL_DATE, _INSTANT],
    "java.time.temporal.TemporalAccessor": [_LOCAL_DATE, _INSTANT],
    "java.time.temporal.TemporalUnit": _fields("java.time.temporal.ChronoUnit", "DAYS SECONDS"),
    "java.util.BitSet": [recipe("java.util.BitSet()")],
    "java.util.Calendar": [recipe("java.util.GregorianCalendar(int,int,int)", *_DAYS[:2], (1999, 0, 1))],
    "java.util.GregorianCalendar": [recipe("java.util.GregorianCalendar(int,int,int)", *_DAYS[:2])],
    "java.util.Comparator": [
        recipe("java.util.Comparator.naturalOrder()"),
        recipe("java.util.Comparator.reverseOrder()"),
    ],
    "java.util.Currency": [recipe("java.util.Currency.getInstance(String)", "USD", "EUR", "JPY")],
    "java.util.Date": [recipe("java.util.Date(long)"), recipe("java.util.Date.from(Instant)")],
    "java.util.Deque": [recipe("java.util.ArrayDeque(Collection)")],
    "java.util.Dictionary": [recipe("java.util.Hashtable(Map)")],
    "java.util.EnumSet": [recipe("java.util.EnumSet.of(Enum)"), recipe("java.util.EnumSet.noneOf(Class)")],
    "java.util.Enumeration": [recipe("java.util.Collections.enumeration(Collection)")],
    "java.util.Iterator": [recipe("java.util.List.iterator()")],
    "java.util.ListIterator": [recipe("java.util.List.listIterator()")],
    "java.util.Locale": _fields("java.util.Locale", "US ROOT ENGLISH GERMANY FRANCE JAPAN"),
    "java.util.Map$Entry": [recipe("java.util.AbstractMap$SimpleEntry(Object,Object)")],
    "java.util.NavigableMap": [recipe("java.util.TreeMap(Map)")],
    "java.util.NavigableSet": [recipe("java.util.TreeSet(Collection)")],
    "java.util.Optional": [recipe("java.util.Optional.of(Object)"), recipe("java.util.Optional.empty()")],
    "java.util.Properties": [recipe("java.util.Properties()")],
    "java.util.Queue": [recipe("java.util.ArrayDeque(Collection)")],
    "java.util.Random": [recipe("java.util.Random(long)")],
    "java.util.Scanner": [recipe("java.util.Scanner(String)")],
    "java.util.SortedMap": [recipe("java.util.TreeMap(Map)")],
    "java.util.SortedSet": [recipe("java.util.TreeSet(Collection)")],
    "java.util.TimeZone": [
        recipe("java.util.TimeZone.getTimeZone(String)", "UTC", "Europe/Paris", "GMT-05:00")
    ],
    "java.util.UUID": [recipe("java.util.UUID.fromString(String)", "123e4567-e89b-12d3-a456-426614174000")],
    "java.util.concurrent.BlockingQueue": [recipe("java.util.concurrent.LinkedBlockingQueue(Collection)")],
    "java.util.concurrent.CompletableFuture": [
        _COMPLETED,
        Recipe("java.util.concurrent.CompletableFuture.failedFuture(Throwable)", weight=0.5),
    ],
    "java.util.concurrent.CompletionStage": [_COMPLETED],
    "java.util.concurrent.ConcurrentMap": [recipe("java.util.concurrent.ConcurrentHashMap(Map)")],
    "java.util.concurrent.Future": [_COMPLETED],
    "java.util.regex.Matcher": [recipe("java.util.regex.Pattern.matcher(CharSequence)")],
    "java.util.regex.Pattern": [recipe("java.util.regex.Pattern.compile(String)", "[a-z]+", "\\d+", ",")],
    "java.util.stream.IntStream": [recipe("java.util.stream.IntStream.of(int[])")],
    "java.util.stream.Stream": [recipe("java.util.List.stream()")],
    "javax.xml.stream.XMLInputFactory": [recipe("javax.xml.stream.XMLInputFactory.newInstance()")],
    "javax.xml.stream.XMLOutputFactory": [recipe("javax.xml.stream.XMLOutputFactory.newInstance()")],
    "javax.xml.stream.XMLStreamReader": [
        recipe("javax.xml.stream.XMLInputFactory.createXMLStreamReader(Reader)")
    ],
    "javax.xml.stream.XMLStreamWriter": [
        recipe("javax.xml.stream.XMLOutputFactory.createXMLStreamWriter(Writer)")
    ],
    "javax.xml.parsers.DocumentBuilderFactory": [
        recipe("javax.xml.parsers.DocumentBuilderFactory.newInstance()")
    ],
    "javax.xml.parsers.DocumentBuilder": [
        recipe("javax.xml.parsers.DocumentBuilderFactory.newDocumentBuilder()")
    ],
    "org.w3c.dom.Document": [
        recipe("javax.xml.parsers.DocumentBuilder.newDocument()"),
        recipe("javax.xml.parsers.DocumentBuilder.parse(InputStream)"),
    ],
    "org.w3c.dom.Element": [
        recipe("org.w3c.dom.Document.getDocumentElement()"),
        recipe("org.w3c.dom.Document.createElement(String)"),
        recipe("org.w3c.dom.Document.createElementNS(String,String)"),
    ],
    "org.w3c.dom.Node": [
        recipe("javax.xml.parsers.DocumentBuilder.parse(InputStream)"),
        recipe("org.w3c.dom.Document.getDocumentElement()"),
        recipe("org.w3c.dom.Node.getFirstChild()"),
        recipe("org.w3c.dom.Node.getLastChild()"),
        recipe("org.w3c.dom.Node.getNextSibling()"),
        recipe("org.w3c.dom.Document.createTextNode(String)"),
        recipe("org.w3c.dom.Document.createComment(String)"),
        recipe("org.w3c.dom.Document.createCDATASection(String)"),
        recipe("org.w3c.dom.Document.createProcessingInstruction(String,String)"),
        recipe("org.w3c.dom.Document.createAttribute(String)"),
        recipe("org.w3c.dom.Document.createElement(String)"),
    ],
    "org.xml.sax.InputSource": [recipe("org.xml.sax.InputSource(Reader)")],
}

STEP_NAMES = frozenset(
    {
        "add",
        "put",
        "push",
        "setProperty",
        "next",
        "nextTag",
        "read",
        "appendChild",
        "setAttribute",
        "setNamespaceAware",
    }
)
"""The methods worth calling on an object of the JDK's before it is used."""

LIBRARY = Library(
    _VALUES,
    drivers={
        "java.util.concurrent.CompletableFuture": ["join"],
        "java.util.concurrent.CompletionStage": ["toCompletableFuture", "join"],
    },
)
