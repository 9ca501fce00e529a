"""`hoyle build --web`: the rules as an npm package, which runs them on Pyodide."""
