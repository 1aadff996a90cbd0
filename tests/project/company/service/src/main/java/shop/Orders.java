package shop;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Service;

@Service
public class Orders {
    @Autowired private ItemRepository items;
    @Autowired private Mailer mailer;

    public String retire(long id) {
        if (!items.existsById(id)) {
            return mailer.send("No item " + id) ? "reported" : "ignored";
        }
        items.deleteById(id);
        return "retired";
    }

    public boolean outgrows(ItemRepository items) {
        return items.count() < 10 && this.items.count() > 500;
    }
}
