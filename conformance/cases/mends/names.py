"""Maps what other tools call things, in lower case, to our own name or to a piece of advice."""


def _table(rows: dict[str, str]) -> dict[str, str]:
    return {name: ours for names, ours in rows.items() for name in names.split()}


_COMPOSED = "write it as several `operations`, or `conformance import` a model that has it"
OPS = _table(
    {
        "conv convolution": "CONV_2D",
        "convtranspose deconv transposeconv": "TRANSPOSE_CONV_2D",
        "dense linear fc gemm innerproduct": "FULLY_CONNECTED",
        "matmul bmm": "BATCH_MATMUL",
        "sigmoid": "LOGISTIC",
        "subtract": "SUB",
        "multiply": "MUL",
        "divide": "DIV",
        "negative": "NEG",
        "power": "POW",
        "max": "MAXIMUM",
        "min": "MINIMUM",
        "sum": "REDUCE_SUM",
        "reducemean globalaveragepool globalavgpool": "MEAN",
        "flatten view identity": "RESHAPE",
        "permute": "TRANSPOSE",
        "unsqueeze": "EXPAND_DIMS",
        "where": "SELECT",
        "stack": "PACK",
        "unstack": "UNPACK",
        "cat": "CONCATENATION",
        "topk": "TOPK_V2",
        "lrn": "LOCAL_RESPONSE_NORMALIZATION",
        "resize upsample interpolate": "use RESIZE_BILINEAR or RESIZE_NEAREST_NEIGHBOR",
        "clip clamp": "use MINIMUM and MAXIMUM, or RELU1 or RELU6",
        "batchnorm batchnormalization": "write it as a MUL and an ADD",
        "layernorm layernormalization groupnorm rmsnorm silu swish erf attention gru": _COMPOSED,
    }
)
"""The keys have no underscores."""

TYPES = _table(
    {
        "fp32 f32 single": "float32",
        "fp16 f16 half": "float16",
        "int integer i32": "int32",
        "long": "int64",
        "quant8 quint8 u8": "quant8_asymm",
        "qint8 i8": "quant8_asymm_signed",
        "quant16 qint16": "quant16_symm",
        "float64 double fp64 f64 bfloat16 bf16": "no runtime here has it; use float32",
    }
)
VARIATIONS = _table(
    {
        "fp16 f16 half": "float16",
        "uint8 quant quantized quant8_asymm": "quant8",
        "int8 quant8_asymm_signed": "quant8_signed",
        "int16 quant16_symm": "quant16",
        "nhwc float32 fp32 default none": "the case as written always runs, so leave this out",
    }
)
PARAMETERS = _table(
    {
        "kernel kernel_size kernel_shape ksize pool_size window": "filter",
        "pad pads": "padding",
        "fused_activation fused_activation_function fuse_code act": "activation",
        "data_format format use_nchw": "layout",
        "dim dimension": "axis",
        "dims axis": "axes",
        "permutation order": "perm",
        "rate dilation_rate": "dilation",
        "eps": "epsilon",
    }
)
"""A name counts only for an operation that has the parameter."""

_IN_OUTPUT = "give the output a `type`, and any `scale` and `zero_point`, under `outputs`"
NO_PARAMETERS = _table(
    {
        "to type dtype scale zero_point": _IN_OUTPUT,
        "filter kernel kernel_size kernel_shape filters": "that comes from the weights' shape",
        "groups group": "use GROUPED_CONV_2D or DEPTHWISE_CONV_2D",
    }
)
"""This says where to put what an operation doesn't take as a parameter."""

_TOLERANCE = "write `tolerance: {atol: 1e-5, rtol: 1e-5}`"
_TYPE = "give each tensor its `type`, or convert the case by `variations: [float16]`"
CASE_KEYS = _table(
    {
        "attributes attrs options args arguments parameters": "params",
        "operation operator op_type": "op",
        "ops nodes layers graph": "operations",
        "weights initializers": "constants",
        "result golden reference expected_output": "expect",
        "type dtype": _TYPE,
        "atol rtol": _TOLERANCE,
        "shape data": "that belongs to a tensor, as in `inputs: {x: {shape: [2, 3]}}`",
        "seed": "give --seed to `run`",
        "mode modes": "give --mode to `run`",
        "device accelerator": "give --device and --accelerator to `run`",
        "skip xfail disabled": "list the case in a baseline",
    }
)
OPERATION_KEYS = _table(
    {
        "type op_type operation operator": "op",
        "attributes attrs options args arguments parameters": "params",
        "name": "an operation has no name; it is known by its `outputs`",
    }
)
TENSOR_KEYS = _table(
    {
        "dims dimensions size": "shape",
        "value values": "data",
        "offset zp": "zero_point",
        "min max low high random": "write `data: {uniform: [LOW, HIGH]}`",
        "quantization quant": "write `scale` and `zero_point` beside `type`",
        "name": "a tensor's name is its key, as in `inputs: {x: {shape: [2, 3]}}`",
        "constant const": "declare the tensor under `constants`",
        "layout": "write `params: {layout: nchw}`, or `variations: [nchw]`",
    }
)
DATA_WORDS = _table(
    {
        "random rand randn uniform normal": "leave `data` out, or write {uniform: [LOW, HIGH]}",
        "zeros zero": "write {fill: 0}",
        "ones one": "write {fill: 1}",
        "range arange iota": "write {range: [START, STOP]}",
        "error fail failure": "write `expect_error: true`",
    }
)
