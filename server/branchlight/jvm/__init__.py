"""The JVM workers and what is sent to them."""
