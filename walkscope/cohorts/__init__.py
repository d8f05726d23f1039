"""Groups of specimens: their measures, and the tests between them. The specimen is the unit, never the node."""
