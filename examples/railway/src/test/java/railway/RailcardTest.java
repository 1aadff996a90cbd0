package railway;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class RailcardTest {
    @Test
    void payingLowersTheBalance() {
        Railcard card = new Railcard(2000, 0);

        assertTrue(card.pay(1400));

        assertEquals(600, card.getBalance());
    }
}
