"""Object detection: operations on boxes, and on the regions of an image that boxes mark."""

from conformance.ops.detection import keypoints, proposals, regions, suppression

__all__ = ["keypoints", "proposals", "regions", "suppression"]
