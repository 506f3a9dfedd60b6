"""8-bit linear layers, for x86 processors that have no bfloat16.

Plain dynamic quantisation ruins DeBERTa, a few of whose input columns are hundreds of times the rest. So
those columns stay in floating point (as in LLM.int8, Dettmers et al. 2022), and the others are centred and
evened out against the weights (as in SmoothQuant, Xiao et al. 2023). Each token has its own scale, so a
post's result does not depend on its batch.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

_OUTLIERS = 32


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear, typical: Tensor) -> None:
        """`typical` holds some inputs of `linear`, a row per token."""
        super().__init__()
        weight = linear.weight.detach().clone()
        self.centre = typical.mean(0)
        self.bias = weight @ self.centre + linear.bias
        typical = typical - self.centre

        self.outliers = typical.abs().amax(0).topk(min(_OUTLIERS, len(self.centre))).indices
        self.outlier_weight = weight[:, self.outliers].T.contiguous()
        spread = typical.square().mean(0).sqrt()
        self.even = (
            weight.square().mean(0).sqrt().clamp(min=1e-4) / spread.clamp(min=spread.median())
        ).sqrt()
        weight /= self.even
        weight[:, self.outliers] = self.even[self.outliers] = 0

        # Without VNNI, pairs of products are summed in 16 bits, which only 7-bit weights cannot overflow.
        capabilities = torch.cpu.get_capabilities()
        largest = 127 if capabilities.get("avx512_vnni") or capabilities.get("avx_vnni") else 63
        self.steps = weight.abs().amax(1).clamp(min=1e-8) / largest
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.packed = torch.ops.onednn.qlinear_prepack(
            (weight / self.steps[:, None]).round().to(torch.int8), None
        )

    def forward(self, tokens: Tensor) -> Tensor:
        x = tokens.flatten(0, -2) - self.centre
        outliers = x[:, self.outliers]
        x *= self.even
        step = x.abs().amax(-1, keepdim=True).clamp_(min=1e-8) / 127
        rounded = x.div_(step).add_(128.5).to(torch.uint8)
        inputs = (rounded, 1.0, 128)  # values, scale, zero point
        weights = (self.packed, self.steps, self.zeros, None)  # the same, and no bias
        output: tuple = (1.0, 0, torch.float32, "none", [], "")  # scale, zero point, type, and no activation
        y = torch.ops.onednn.qlinear_pointwise(*inputs, *weights, *output)
        y = torch.addcmul(self.bias, y, step, out=y).addmm_(outliers, self.outlier_weight)
        return y.unflatten(0, tokens.shape[:-1])


@torch.inference_mode()
def quantise(layers: nn.Module, calibrate: Callable[[], object]) -> None:
    """Replace the linear layers within `layers`. `calibrate` must run typical input through them once."""
    replacements: dict[nn.Module, Int8Linear] = {}

    def observe(linear: nn.Linear, inputs: tuple[Tensor]) -> None:
        replacements[linear] = Int8Linear(linear, inputs[0].flatten(0, -2))

    for module in layers.modules():
        if isinstance(module, nn.Linear):
            module.register_forward_pre_hook(observe)
    calibrate()
    for parent in list(layers.modules()):
        for name, child in list(parent.named_children()):
            setattr(parent, name, replacements.get(child, child))
