package railway;

/** Ticket numbers have six digits, the last of which checks the others. */
public final class TicketNumbers {
    private TicketNumbers() {}

    public static boolean isValid(int number) {
        if (number < 100_000 || number > 999_999) {
            return false;
        }
        int sum = 0;
        int rest = number / 10;
        for (int weight = 2; weight <= 6; weight++) {
            sum += weight * (rest % 10);
            rest /= 10;
        }
        return sum % 11 == number % 10;
    }
}
