package railway;

/** A prepaid card that may be overdrawn up to a limit. */
public class Railcard {
    private final int overdraft;
    private int balance;
    private boolean blocked;

    public Railcard(int balance, int overdraft) {
        this.balance = balance;
        this.overdraft = overdraft;
    }

    /** Takes the fare from the card, if the card can bear it. */
    public boolean pay(int cents) {
        if (blocked) {
            return false;
        }
        if (cents > balance + overdraft) {
            return false;
        }
        balance -= cents;
        return true;
    }

    /** A top-up of 50.00 or more earns a bonus of five per cent. */
    public void topUp(int cents) {
        if (cents <= 0) {
            throw new IllegalArgumentException("A top-up must be positive");
        }
        balance += cents >= 5000 ? cents + cents / 20 : cents;
    }

    public void block() {
        blocked = true;
    }

    public boolean isBlocked() {
        return blocked;
    }

    public int getBalance() {
        return balance;
    }
}
