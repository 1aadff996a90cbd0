package legacy;

import static org.hamcrest.CoreMatchers.is;
import static org.hamcrest.MatcherAssert.assertThat;

import org.junit.Test;

public class PricesTest {
    @Test
    public void shouldChargeFiveForCrème() {
        assertThat(Prices.of("crème"), is(5));
    }
}
