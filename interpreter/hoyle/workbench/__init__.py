"""What the page of `hoyle open` asks for. Its source is in `frontend/src/workbench`.

A `project` follows the files. Each page has a `connection`, which does its work off to the side, so that
any of it can be stopped. Every request says all that it rests on, and so the page's address is its state;
only the world of Play is kept here.
"""
