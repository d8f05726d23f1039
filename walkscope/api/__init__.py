"""GraphObject, a file for each family. It asks for analyses, as pages and commands do, and holds no algorithm."""
