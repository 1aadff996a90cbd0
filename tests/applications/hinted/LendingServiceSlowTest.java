package hinted;

/** Its helper is out of the reach of LendingServiceTest. */
class LendingServiceSlowTest {
    private static Member newcomer() {
        return new Member(Fixtures.CARD);
    }
}
