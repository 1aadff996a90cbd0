package railway;

public enum TravelClass {
    STANDARD,
    FIRST,
    SLEEPER
}
