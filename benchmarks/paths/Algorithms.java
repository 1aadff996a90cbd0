package paths;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Textbook algorithms, written as usual and not for the solver. */
public final class Algorithms {
    private Algorithms() {}

    // Sorting and searching

    public static void bubbleSort(int[] a) {
        for (int end = a.length - 1; end > 0; end--) {
            boolean swapped = false;
            for (int i = 0; i < end; i++) {
                if (a[i] > a[i + 1]) {
                    swap(a, i, i + 1);
                    swapped = true;
                }
            }
            if (!swapped) {
                return;
            }
        }
    }

    public static void insertionSort(int[] a) {
        for (int i = 1; i < a.length; i++) {
            int item = a[i];
            int j = i - 1;
            while (j >= 0 && a[j] > item) {
                a[j + 1] = a[j];
                j--;
            }
            a[j + 1] = item;
        }
    }

    public static void selectionSort(double[] a) {
        for (int i = 0; i < a.length - 1; i++) {
            int least = i;
            for (int j = i + 1; j < a.length; j++) {
                if (a[j] < a[least]) {
                    least = j;
                }
            }
            if (least != i) {
                double old = a[i];
                a[i] = a[least];
                a[least] = old;
            }
        }
    }

    public static void shellSort(int[] a) {
        for (int gap = a.length / 2; gap > 0; gap /= 2) {
            for (int i = gap; i < a.length; i++) {
                for (int j = i; j >= gap && a[j - gap] > a[j]; j -= gap) {
                    swap(a, j, j - gap);
                }
            }
        }
    }

    public static void heapify(int[] a) {
        for (int start = a.length / 2 - 1; start >= 0; start--) {
            int root = start;
            while (2 * root + 1 < a.length) {
                int child = 2 * root + 1;
                if (child + 1 < a.length && a[child] < a[child + 1]) {
                    child++;
                }
                if (a[root] >= a[child]) {
                    break;
                }
                swap(a, root, child);
                root = child;
            }
        }
    }

    public static int[] merge(int[] a, int[] b) {
        int[] merged = new int[a.length + b.length];
        int i = 0;
        int j = 0;
        for (int k = 0; k < merged.length; k++) {
            if (j == b.length || i < a.length && a[i] <= b[j]) {
                merged[k] = a[i++];
            } else {
                merged[k] = b[j++];
            }
        }
        return merged;
    }

    public static int quickSelect(int[] a, int k) {
        int low = 0;
        int high = a.length - 1;
        while (low < high) {
            int pivot = a[high];
            int store = low;
            for (int i = low; i < high; i++) {
                if (a[i] < pivot) {
                    swap(a, i, store++);
                }
            }
            swap(a, store, high);
            if (store == k) {
                break;
            } else if (store < k) {
                low = store + 1;
            } else {
                high = store - 1;
            }
        }
        return a[k];
    }

    public static int binarySearch(int[] sorted, int key) {
        int low = 0;
        int high = sorted.length - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            if (sorted[middle] < key) {
                low = middle + 1;
            } else if (sorted[middle] > key) {
                high = middle - 1;
            } else {
                return middle;
            }
        }
        return -low - 1;
    }

    public static int pairsWithSum(int[] numbers, int sum) {
        Map<Integer, Integer> seen = new HashMap<>();
        int pairs = 0;
        for (int number : numbers) {
            if (seen.containsKey(sum - number)) {
                pairs += seen.get(sum - number);
            }
            if (seen.containsKey(number)) {
                seen.put(number, seen.get(number) + 1);
            } else {
                seen.put(number, 1);
            }
        }
        return pairs;
    }

    public static int naiveFind(String text, String part) {
        for (int start = 0; start + part.length() <= text.length(); start++) {
            int matched = 0;
            while (matched < part.length() && text.charAt(start + matched) == part.charAt(matched)) {
                matched++;
            }
            if (matched == part.length()) {
                return start;
            }
        }
        return -1;
    }

    public static int[] prefixFunction(String text) {
        int[] border = new int[text.length()];
        int k = 0;
        for (int i = 1; i < text.length(); i++) {
            while (k > 0 && text.charAt(i) != text.charAt(k)) {
                k = border[k - 1];
            }
            if (text.charAt(i) == text.charAt(k)) {
                k++;
            }
            border[i] = k;
        }
        return border;
    }

    // Parsing

    public static int toInt(String text) {
        int at = 0;
        while (at < text.length() && text.charAt(at) == ' ') {
            at++;
        }
        int sign = 1;
        if (at < text.length() && (text.charAt(at) == '-' || text.charAt(at) == '+')) {
            sign = text.charAt(at++) == '-' ? -1 : 1;
        }
        long value = 0;
        while (at < text.length() && Character.isDigit(text.charAt(at))) {
            value = value * 10 + text.charAt(at++) - '0';
            if (value > Integer.MAX_VALUE) {
                return sign > 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE;
            }
        }
        return (int) (sign * value);
    }

    public static List<String> splitCsv(String line) {
        List<String> fields = new ArrayList<>();
        StringBuilder field = new StringBuilder();
        boolean quoted = false;
        for (int i = 0; i < line.length(); i++) {
            char c = line.charAt(i);
            if (c == '"') {
                if (quoted && i + 1 < line.length() && line.charAt(i + 1) == '"') {
                    field.append(c);
                    i++;
                } else {
                    quoted = !quoted;
                }
            } else if (c == ',' && !quoted) {
                fields.add(field.toString());
                field.setLength(0);
            } else {
                field.append(c);
            }
        }
        fields.add(field.toString());
        return fields;
    }

    public static boolean balanced(String text) {
        Deque<Character> open = new ArrayDeque<>();
        for (char c : text.toCharArray()) {
            switch (c) {
                case '(', '[' -> open.push(c);
                case ')', ']' -> {
                    if (open.isEmpty() || open.pop() != (c == ')' ? '(' : '[')) {
                        return false;
                    }
                }
                default -> { }
            }
        }
        return open.isEmpty();
    }

    public static int countTokens(String source) {
        int tokens = 0;
        int at = 0;
        while (at < source.length()) {
            char c = source.charAt(at);
            if (Character.isWhitespace(c)) {
                at++;
                continue;
            }
            if (isLetter(c)) {
                while (at < source.length() && (isLetter(source.charAt(at)) || source.charAt(at) == '_')) {
                    at++;
                }
            } else if (source.startsWith("<=", at) || source.startsWith("==", at)) {
                at += 2;
            } else {
                at++;
            }
            tokens++;
        }
        return tokens;
    }

    public static int evaluate(String expression) {
        int total = 0;
        int term = 0;
        int number = 0;
        char operator = '+';
        for (int i = 0; i <= expression.length(); i++) {
            char c = i < expression.length() ? expression.charAt(i) : '+';
            if (c >= '0' && c <= '9') {
                number = number * 10 + c - '0';
                continue;
            }
            if (operator == '*') {
                term *= number;
            } else {
                total += term;
                term = operator == '-' ? -number : number;
            }
            operator = c;
            number = 0;
        }
        return total + term;
    }

    public static int compareVersions(String left, String right) {
        String[] a = left.split("\\.");
        String[] b = right.split("\\.");
        for (int i = 0; i < a.length || i < b.length; i++) {
            int x = i < a.length ? Integer.parseInt(a[i]) : 0;
            int y = i < b.length ? Integer.parseInt(b[i]) : 0;
            if (x != y) {
                return x < y ? -1 : 1;
            }
        }
        return 0;
    }

    public static int fromRoman(String numeral) {
        int total = 0;
        int previous = 0;
        for (int i = numeral.length() - 1; i >= 0; i--) {
            int value = switch (numeral.charAt(i)) {
                case 'I' -> 1;
                case 'V' -> 5;
                case 'X' -> 10;
                case 'L' -> 50;
                case 'C' -> 100;
                default -> 0;
            };
            total += value < previous ? -value : value;
            previous = value;
        }
        return total > 0 ? total : -1;
    }

    public static String runLengths(String text) {
        StringBuilder out = new StringBuilder();
        int i = 0;
        while (i < text.length()) {
            int end = i + 1;
            while (end < text.length() && text.charAt(end) == text.charAt(i)) {
                end++;
            }
            if (end - i > 1) {
                out.append(end - i);
            }
            out.append(text.charAt(i));
            i = end;
        }
        return out.toString();
    }

    public static boolean isPalindrome(String text) {
        int left = 0;
        int right = text.length() - 1;
        while (left < right) {
            if (!Character.isLetter(text.charAt(left))) {
                left++;
            } else if (!Character.isLetter(text.charAt(right))) {
                right--;
            } else if (Character.toLowerCase(text.charAt(left++))
                    != Character.toLowerCase(text.charAt(right--))) {
                return false;
            }
        }
        return true;
    }

    public static boolean luhn(String digits) {
        int sum = 0;
        for (int i = 0; i < digits.length(); i++) {
            int digit = digits.charAt(digits.length() - 1 - i) - '0';
            if (digit < 0 || digit > 9) {
                return false;
            }
            if (i % 2 == 1) {
                digit = digit > 4 ? 2 * digit - 9 : 2 * digit;
            }
            sum += digit;
        }
        return sum % 10 == 0;
    }

    // Dynamic programming

    public static int editDistance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                } else if (a.charAt(i - 1) == b.charAt(j - 1)) {
                    cost[i][j] = cost[i - 1][j - 1];
                } else {
                    cost[i][j] = 1 + Math.min(cost[i - 1][j - 1], Math.min(cost[i - 1][j], cost[i][j - 1]));
                }
            }
        }
        return cost[a.length()][b.length()];
    }

    public static int commonSubsequence(String a, String b) {
        int[][] longest = new int[a.length() + 1][b.length() + 1];
        for (int i = 1; i <= a.length(); i++) {
            for (int j = 1; j <= b.length(); j++) {
                if (a.charAt(i - 1) == b.charAt(j - 1)) {
                    longest[i][j] = longest[i - 1][j - 1] + 1;
                } else if (longest[i - 1][j] >= longest[i][j - 1]) {
                    longest[i][j] = longest[i - 1][j];
                } else {
                    longest[i][j] = longest[i][j - 1];
                }
            }
        }
        return longest[a.length()][b.length()];
    }

    public static int increasingSubsequence(int[] a) {
        int[] ending = new int[a.length];
        int best = 0;
        for (int i = 0; i < a.length; i++) {
            ending[i] = 1;
            for (int j = 0; j < i; j++) {
                if (a[j] < a[i] && ending[j] + 1 > ending[i]) {
                    ending[i] = ending[j] + 1;
                }
            }
            best = Math.max(best, ending[i]);
        }
        return best;
    }

    public static int knapsack(int[] weights, int[] values, int capacity) {
        int[] best = new int[capacity + 1];
        for (int i = 0; i < weights.length; i++) {
            for (int room = capacity; room >= weights[i]; room--) {
                if (best[room - weights[i]] + values[i] > best[room]) {
                    best[room] = best[room - weights[i]] + values[i];
                }
            }
        }
        return best[capacity];
    }

    public static int fewestCoins(int[] coins, int amount) {
        int[] fewest = new int[amount + 1];
        for (int sum = 1; sum <= amount; sum++) {
            fewest[sum] = amount + 1;
            for (int coin : coins) {
                if (coin > 0 && coin <= sum && fewest[sum - coin] + 1 < fewest[sum]) {
                    fewest[sum] = fewest[sum - coin] + 1;
                }
            }
        }
        return fewest[amount] > amount ? -1 : fewest[amount];
    }

    public static int largestRun(int[] a) {
        int best = 0;
        int current = 0;
        for (int item : a) {
            current = current > 0 ? current + item : item;
            if (current > best) {
                best = current;
            }
        }
        return best;
    }

    public static int cheapestWay(int[][] grid) {
        int[] cost = new int[grid[0].length];
        for (int row = 0; row < grid.length; row++) {
            for (int column = 0; column < cost.length; column++) {
                boolean fromLeft = column > 0 && (row == 0 || cost[column - 1] < cost[column]);
                cost[column] = grid[row][column] + (fromLeft ? cost[column - 1] : cost[column]);
            }
        }
        return cost[cost.length - 1];
    }

    // Numbers

    public static int collatzSteps(int n) {
        int steps = 0;
        for (long value = n; value > 1 && steps < 500; steps++) {
            value = value % 2 == 0 ? value / 2 : 3 * value + 1;
        }
        return steps;
    }

    public static List<Integer> primeFactors(int n) {
        List<Integer> factors = new ArrayList<>();
        for (int p = 2; p * p <= n; p++) {
            while (n % p == 0) {
                factors.add(p);
                n /= p;
            }
        }
        if (n > 1) {
            factors.add(n);
        }
        return factors;
    }

    public static long power(long base, int exponent, int modulus) {
        if (modulus <= 0) {
            throw new IllegalArgumentException("The modulus must be positive.");
        }
        long result = 1;
        for (int rest = exponent; rest > 0; rest >>= 1) {
            if ((rest & 1) == 1) {
                result = result * base % modulus;
            }
            base = base * base % modulus;
        }
        return result;
    }

    private static boolean isLetter(char c) {
        return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z';
    }

    private static void swap(int[] a, int i, int j) {
        int old = a[i];
        a[i] = a[j];
        a[j] = old;
    }
}
