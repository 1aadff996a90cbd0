package faults;

public final class Backoff {
    private Backoff() {}

    /**
     * Time to wait before a retry. Starts at 100 ms and doubles with each attempt.
     *
     * @param attempt how many retries have been made so far
     * @param capMillis the longest wait that the caller accepts
     * @return milliseconds, at most {@code capMillis}
     * @throws IllegalArgumentException if attempt &lt; 0 or capMillis &lt; 100
     */
    public static long delay(int attempt, int capMillis) {
        if (attempt < 0 || capMillis < 100) {
            throw new IllegalArgumentException("attempt " + attempt + ", cap " + capMillis);
        }
        long delay = 100;
        for (int i = 0; i < attempt && delay < capMillis; i++) {
            delay *= 2;
        }
        return Math.min(delay, capMillis);
    }
}
