package targets;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.StringTokenizer;
import java.util.TreeSet;
import java.util.zip.CRC32;

/** Each narrow branch needs a value that only the JVM can work out. */
public class Outside {
    static boolean checksum(long given) {
        CRC32 sum = new CRC32();
        sum.update("branchlight".getBytes(StandardCharsets.UTF_8));
        return given == sum.getValue();
    }

    static boolean power(int given) {
        return given == BigInteger.TWO.pow(100).mod(BigInteger.valueOf(9973)).intValue();
    }

    static boolean formatted(String given) {
        return given.equals(String.format("%04x", 255)) ? true : false; //: given.equals(String.format("%04x", 255)) true -> formatted('00ff')
    }

    static boolean changed(double given) {
        double[] items = {700.5, 300.5, 500.5};
        Arrays.sort(items);
        return given == items[1]; //: given == items[1] true -> changed(500.5)
    }

    static boolean kept(int given) {
        TreeSet<Integer> lengths = new TreeSet<>();
        for (StringTokenizer words = new StringTokenizer("a bcd ef"); words.hasMoreTokens(); ) {
            lengths.add(1000 * words.nextToken().length());
        }
        return given == lengths.last(); //: given == lengths.last() true -> kept(3000)
    }

    static boolean thrown(int given) {
        try {
            return new BigInteger("twelve").testBit(0);
        } catch (NumberFormatException e) {
            return given == 4242;
        }
    }

    static boolean digit(char c) {
        return Character.isDigit(c) && c == '-'; //: c == '-' true -> never true: line 0 already requires `Character.isDigit(c)`
    }
}
