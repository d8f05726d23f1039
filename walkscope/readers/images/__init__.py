"""Reading a segmented image as a network. The tracing itself is in walkscope.images."""
