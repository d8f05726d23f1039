"""From a segmented image to a network. Arrays and voxel sizes run z, y, x here, and a flat image has one slice."""
