"""Measurements on real libraries, with Maven and JaCoCo as the judges. See docs/benchmarks.md."""
