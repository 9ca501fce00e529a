"""CSV, TSV, JSON, xlsx and ods files to the syntax tree.

A reader gives a `Sheet`. `lowering` makes a const of it, and a type of each row where types are wanted. Its
cells stay as they were found until the checker, which knows what each must be, reads them with `cells`.
"""
