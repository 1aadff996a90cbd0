package faults;

public final class Compass {
    private Compass() {}

    /**
     * Brings a bearing into the usual range, so that -90 becomes 270 and 450 becomes 90.
     *
     * @param degrees any angle
     * @return the same direction, from 0 (inclusive) to 360 (exclusive)
     */
    public static int normalize(int degrees) {
        int rest = degrees % 360;
        return rest < 0 ? rest + 360 : rest;
    }
}
