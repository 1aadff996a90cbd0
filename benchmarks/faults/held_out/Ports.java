package faults;

public final class Ports {
    private Ports() {}

    /**
     * Validates a TCP port number.
     *
     * @param port the candidate
     * @return the same port, for chaining
     * @exception IllegalArgumentException if port is less than 1 or greater than 65535.
     */
    public static int checked(int port) {
        if (port < 1 || port > 65535) {
            throw new IllegalArgumentException("Port out of range: " + port);
        }
        return port;
    }
}
