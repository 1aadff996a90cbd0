"""Long checks that the symbolic solver agrees with the JVM."""
