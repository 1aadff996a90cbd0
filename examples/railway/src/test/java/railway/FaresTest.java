package railway;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class FaresTest {
    @Test
    void adultsPayTheFullFare() {
        assertEquals(1400, Fares.fare(100, 40, true));
    }

    @Test
    void aJourneyOfNoLengthIsRefused() {
        assertThrows(IllegalArgumentException.class, () -> Fares.fare(0, 40, true));
    }

    @Test
    void standardClassHasNoSupplement() {
        assertEquals(0, Fares.supplement(TravelClass.STANDARD, 100));
    }
}
