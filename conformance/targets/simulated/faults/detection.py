"""Defines faults of the operations on boxes."""

from conformance.ops.detection.postprocessing import DetectionPostprocessing
from conformance.ops.detection.proposals import GenerateProposals
from conformance.ops.detection.regions import Regions, RoiAlign
from conformance.ops.detection.suppression import BoxWithNmsLimit, NmsKernel
from conformance.ops.framework.params import HeightWidth
from conformance.targets.simulated.faults import effects
from conformance.targets.simulated.faults.fault import KernelFault

FAULTS = (
    KernelFault(
        "roi_ignores_batch_index",
        "Every box is cut from the first image.",
        Regions,
        effects.misreads_data("input", lambda _, x: effects.wrapped(x, 1)),
        when=lambda op: op.batch_index.data.any(),
    ),
    KernelFault(
        "roi_align_samples_swapped",
        "The height's sampling count is taken for the width's.",
        RoiAlign,
        effects.misreads(samples=lambda op: HeightWidth(*op.samples[::-1])),
        when=lambda op: op.samples.height != op.samples.width,
    ),
    KernelFault(
        "nms_ignores_sigma",
        "Gaussian suppression always has a sigma of 0.5.",
        BoxWithNmsLimit,
        effects.assumes(sigma=0.5),
        when=lambda op: op.kernel is NmsKernel.GAUSSIAN,
    ),
    KernelFault(
        "proposals_ignore_min_size",
        "Boxes below the smallest size are kept.",
        GenerateProposals,
        effects.assumes(min_size=0.0),
        when=lambda op: op.min_size > 0,
    ),
    KernelFault(
        "postprocessing_shares_scales",
        "The x and width scales are taken from y's and the height's.",
        DetectionPostprocessing,
        effects.misreads(scale_x=lambda op: op.scale_y, scale_width=lambda op: op.scale_height),
        when=lambda op: (op.scale_x, op.scale_width) != (op.scale_y, op.scale_height),
    ),
)
