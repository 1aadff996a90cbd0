"""How quickly the editor answers, beside Maven and JaCoCo. See docs/benchmarks/speed.md."""
