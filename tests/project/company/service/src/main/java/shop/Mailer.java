package shop;

import java.net.Socket;

public class Mailer {
    public Mailer(Socket server) {}

    public boolean send(String text) {
        throw new IllegalStateException("no server");
    }
}
