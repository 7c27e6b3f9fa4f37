"""A file's needs against a target's profile: one module for each kind of incompatibility.

A rule is a module with `detect(file: Survey, reader: Reader)`, which yields `Finding`s and `Assumption`s.
A finding carries its own repair. A rule sees one measured build at a time and infers nothing: `judging`
runs it on every build that speaks for a target, and combines the results.

A rule may also have `covers(file, reader)`, the dotted names of the callees whose calls it answers for.
A call that no rule covers makes the verdict `unknown`.
"""
