package shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.when;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.mockito.InjectMocks;
import org.mockito.Mock;
import org.mockito.junit.jupiter.MockitoExtension;

@ExtendWith(MockitoExtension.class)
class OrdersTest {
    @Mock
    private ItemRepository items;

    @InjectMocks
    private Orders orders;

    @Test
    void givenALargeRival_whenOutgrows_thenFalse() {
        when(items.count()).thenReturn(10L);

        assertThat(orders.outgrows(items)).isFalse();
    }
}
