package shop;

import lombok.RequiredArgsConstructor;
import lombok.extern.slf4j.Slf4j;
import org.springframework.stereotype.Service;

@Slf4j
@Service
@RequiredArgsConstructor
public class StockService {
    private final ItemRepository items;

    public boolean take(long id, int count) {
        Item item = items.findById(id).orElseThrow();
        if (item.getLeft() < count) {
            log.info("Out of {}", item.getName());
            return false;
        }
        item.setLeft(item.getLeft() - count);
        items.save(item);
        return true;
    }
}
