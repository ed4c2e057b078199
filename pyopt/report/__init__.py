"""Shows what passes did: remarks, costs, diffs, graphs, and a page that holds them all."""
