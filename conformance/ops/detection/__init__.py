"""Defines object detection: operations on boxes, and on the regions of an image that they mark."""
