"""Test generation on 130 classes of 14 libraries.

The list of classes in classes.tsv, and its two `panta_*` columns (percent, with Claude 3.5), are the data of
the authors of Panta (Gu et al., arXiv 2503.13580). Its `artifact` is the published release closest to each
Defects4J revision that they used, and `quick` marks two classes a subject, chosen by a hash of the name.
"""
