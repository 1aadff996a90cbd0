package lab;

public class Locks {
    public static int open(String word, long code, char key, double weight, boolean ready) {
        if (word.startsWith("se") && word.endsWith("me") && code == 3_000_000_007L && key == '\u20ac'
                && weight > 41.5 && weight < 42 && ready) {
            return 1;
        }
        return 0;
    }

    public static int leave(int status) {
        if (status == 7) {
            System.exit(status);
        }
        while (status == 9) {
            status += 0;
        }
        return status;
    }
}
