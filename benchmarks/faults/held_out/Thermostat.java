package faults;

public class Thermostat {
    private int target = 20;

    /**
     * Sets the temperature to hold.
     *
     * @param celsius the new target
     * @return the previous target
     * @throws IllegalArgumentException
     *             if <code>celsius</code> is below 5 or above 30
     */
    public int setTarget(int celsius) {
        if (celsius < 5 || celsius > 30) {
            throw new IllegalArgumentException("Unsupported temperature: " + celsius);
        }
        int previous = target;
        target = celsius;
        return previous;
    }

    public int getTarget() {
        return target;
    }
}
