"""Writes a trained model as the ONNX file that the product runs.

onnxruntime is a quarter faster on convolutions than on the matrix products that train best: it
keeps them in a layout of its own, and fuses the sums between them. So the network is restated.
"""

from pathlib import Path

import onnx
import onnxruntime
import torch
from onnxruntime.tools.symbolic_shape_infer import SymbolicShapeInference
from torch import Tensor, nn
from torch.nn import functional

from knowledge_sources.notes.salience.features import SEMITONES
from knowledge_sources.units import KEYS
from training.salience.model import ABOVE, BELOW, HARMONICS, Salience

_GATHERED = (BELOW + torch.arange(KEYS)[:, None] + torch.tensor(HARMONICS)).flatten()


def _pointwise(layer: nn.Linear, x: Tensor) -> Tensor:
    return functional.conv2d(x, layer.weight[:, :, None, None], layer.bias)


class _Convolutional(nn.Module):
    """A model's probabilities for one excerpt."""

    def __init__(self, model: Salience) -> None:
        super().__init__()
        self.model = model

    def forward(self, features: Tensor) -> Tensor:
        stem = self.model.stem
        local = _pointwise(stem.reduce, stem.detect(features).relu()).permute(0, 2, 3, 1)
        stacked = functional.pad(local, (0, 0, BELOW, ABOVE)).index_select(2, _GATHERED)
        x = stem.gather(stacked.view(1, local.shape[1], KEYS, -1)) + stem.register
        # This changes nothing, but the blocks' sums are fused only if a convolution begins them.
        width = stem.gather.out_features
        x = functional.conv2d(x.permute(0, 3, 1, 2), torch.ones(width, 1, 1, 1), groups=width)
        for block in self.model.blocks:
            others = _pointwise(block.summarise, x).relu() @ block.key_to_key()
            x = x + _pointwise(
                block.out, (block.time(x) + _pointwise(block.consult, others)).relu()
            )
        logits = _pointwise(self.model.head, x).view(1, 3, 2, -1, KEYS)
        return logits.transpose(2, 3).flatten(2, 3).sigmoid()


def export(model: Salience, path: Path) -> None:
    """Write the file, and check that it gives what the model does."""
    example = torch.rand(1, model.stem.detect.in_channels, 64, SEMITONES)
    torch.onnx.export(
        _Convolutional(model).eval(),
        (example[:, :, :32],),
        path,
        input_names=["features"],
        output_names=["evidence"],
        dynamic_axes={"features": {2: "frames"}},
        # Folding would store each block's key-to-key weights in full: 44 times their size.
        do_constant_folding=False,
        dynamo=False,
    )
    onnx.save(SymbolicShapeInference.infer_shapes(onnx.load(path), auto_merge=True), path)
    (evidence,) = onnxruntime.InferenceSession(path).run(None, {"features": example.numpy()})
    torch.testing.assert_close(torch.tensor(evidence), model(example).sigmoid(), atol=1e-4, rtol=0)
