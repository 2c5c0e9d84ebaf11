"""Defines object detection: operations on boxes, and on the regions of an image that they mark."""

from conformance.ops.detection import keypoints, postprocessing, proposals, regions, suppression

__all__ = ["keypoints", "postprocessing", "proposals", "regions", "suppression"]
