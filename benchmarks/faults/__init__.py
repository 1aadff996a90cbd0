"""Do tests that were generated from faulty code reach the fault, and do they report it?

The classes, their documentation and their faults are model-written. They were written before any tuning,
and without a look at which phrasings Branchlight understands. Ordered by the SHA-256 of the class's name, the
first half is `tuning` and the second `held_out`, which is for final measurements only.

A Java file is the correct version. Its row in faults.tsv names the text that the faulty version replaces,
and a `witness`: an expression on which the two versions differ.
"""
