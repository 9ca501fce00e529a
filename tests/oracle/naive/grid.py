"""The `builtin` formulas of the pack `grid`. Its geometry is shared with the engine, and its index is not."""

from hoyle.grid import geometry, maps, paths, ranges


def holds_none(value):
    return value is None or (isinstance(value, tuple) and any(map(holds_none, value)))


class Grid:
    def grid_function(self, name, *arguments):
        owner = next((module for module in (geometry, maps, paths, ranges) if hasattr(module, name)), self)
        try:
            return getattr(owner, name)(*arguments)
        except TypeError:
            if not holds_none(arguments):
                raise
            return None

    def pieces_where(self, board, test):
        pieces = [
            thing
            for thing in self.inside(board)
            if "grid.piece" in thing.type.traits and thing.slot is not None and not thing.stowed
        ]
        positions = {piece: self.read(piece, "position") for piece in pieces}
        found = tuple(piece for piece, at in positions.items() if not holds_none(at) and test(at))
        self.reached["grid: a piece is found"] += bool(found)
        return found

    def pieces_on(self, board, tile):
        return self.pieces_in(board, [tile])

    def pieces_in(self, board, tiles):
        return self.pieces_where(board, lambda at: geometry.tile_of(at) in tiles)

    def pieces_within(self, board, centre, radius):
        def is_near(at):
            return radius >= 0 and (at[0] - centre[0]) ** 2 + (at[1] - centre[1]) ** 2 <= radius**2

        return None if None in centre else self.pieces_where(board, is_near)
