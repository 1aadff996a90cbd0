package shop;

import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

@SpringBootTest(classes = StockService.class)
abstract class InContext {
    @MockitoBean
    ItemRepository items;
}
