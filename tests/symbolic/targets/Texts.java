package targets;

public class Texts {
    static int option(String flag) {
        if (flag == null) { //: flag == null true -> option(null)
            return 0;
        }
        return switch (flag) {
            case "--version" -> 1; //: flag case "--version" -> option('--version')
            case "-h", "--help" -> 2;
            default -> flag.length() > 40 ? 3 : 4;
        };
    }

    static int address(String mail) {
        int at = mail.indexOf('@');
        if (at > 0 && mail.substring(at + 1).equals("shop.test")) { //: mail.substring(at + 1).equals("shop.test") true -> address('a@shop.test')
            return 1;
        }
        return mail.endsWith(".a-rather-long-suffix") && mail.startsWith("x") ? 2 : 3;
    }

    static boolean checkDigit(String code) {
        if (code.length() != 6) {
            return false;
        }
        int sum = 0;
        for (int i = 0; i < 6; i++) {
            char c = code.charAt(i);
            if (!Character.isDigit(c)) {
                return false;
            }
            sum += (c - '0') * (i + 1);
        }
        return sum == 170;
    }

    static int port(String text) {
        try {
            return Integer.parseInt(text) == 8080 ? 1 : 2; //: Integer.parseInt(text) == 8080 true -> port('8080')
        } catch (NumberFormatException notANumber) {
            return 0;
        }
    }

    static int padded(String text) {
        String bare = text.trim();
        return bare.length() < text.length() && bare.equalsIgnoreCase("YES") ? 1 : 0;
    }

    static int reversed(CharSequence text) {
        StringBuilder out = new StringBuilder();
        for (int i = text.length() - 1; i >= 0; i--) {
            out.append(text.charAt(i));
        }
        return out.toString().equals("olleh") ? 1 : 0; //: out.toString().equals("olleh") true -> reversed('hello')
    }

    static int joined(String first, String second) {
        return (first + "-" + second).equals("ab-cd") ? 1 : 0; //: (first + "-" + second).equals("ab-cd") true -> joined('ab', 'cd')
    }

    static int fields(String line) {
        String[] parts = line.split(",");
        return parts.length == 3 && parts[1].contains("key") ? 1 : 0;
    }
}
