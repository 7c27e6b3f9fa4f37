"""The legacy container, which torch.save wrote by default before torch 1.6.

It has three header pickles, the object, a list of keys, and then each storage. A storage is its count of
items in eight bytes, then its items. Both are little-endian on every machine.

xcompat adds checksums to the header, which torch reads and drops. At the end of the file they would be in the
way of a second checkpoint in the same stream. The stamp, the pickles and each storage get eight hex digits.
"""
