"""The rules, the grid, the referee and its records. No I/O, processes or printing."""
