package cases;

import entities.Mailer;

public class Newsletter {
    public String post(String address) {
        if (address.isEmpty()) {
            return "skipped";
        }
        return Mailer.send(address) == 250 ? "sent" : "bounced";
    }

    public boolean isOfficial() {
        return Mailer.sender().endsWith("@example.com");
    }

    public boolean isShort(String address) {
        return Mailer.domain(address).length() < 8;
    }
}
