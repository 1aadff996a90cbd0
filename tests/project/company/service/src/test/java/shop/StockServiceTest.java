package shop;

import static org.assertj.core.api.Assertions.assertThat;

import legacy.Prices;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Value;

class StockServiceTest extends InContext {
    @Value("${shop.name}")
    String name;

    @Test
    void givenTheBuild_whenStarted_thenHasItsName() {
        assertThat(name).isEqualTo("service");
    }

    @Test
    void givenTen_whenDiscount_thenOne() {
        assertThat(Prices.discount(10)).isEqualTo(1);
    }
}
