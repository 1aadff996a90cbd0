package faults;

public class Wallet {
    private long balance;

    public Wallet(long openingCents) {
        balance = Math.max(0, openingCents);
    }

    /**
     * Takes money out. The wallet may be emptied, but never overdrawn.
     *
     * @param cents the amount to take
     * @return what is left, which is never negative
     * @throws IllegalArgumentException if {@code cents} is not positive
     * @throws IllegalStateException if the amount exceeds the balance
     */
    public long withdraw(long cents) {
        if (cents <= 0) {
            throw new IllegalArgumentException("Amount must be positive");
        }
        if (cents > balance) {
            throw new IllegalStateException("Insufficient funds");
        }
        balance -= cents;
        return balance;
    }

    public long getBalance() {
        return balance;
    }
}
