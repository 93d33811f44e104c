"""What blocks mean: meshes, skins, materials, tracks, nodes, the timeline and extents."""
