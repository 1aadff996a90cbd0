"""Whether probes change what a library's own tests do, and whether they see what JaCoCo sees."""
