"""DeBERTa-v3 on one post and several hypotheses in a single pass.

NLI reads "[CLS] post [SEP] hypothesis [SEP]" once per hypothesis, so most of the work is the same post
again. Here the post's tokens stand once, followed by each "[CLS] hypothesis [SEP]" at the positions it would
have had. A hypothesis attends to the post and to itself; the post attends to itself and to the first
hypothesis. The first result is therefore exact, and each further hypothesis costs only its own few tokens.
"""

from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from stance_core.features.runtime import masked_mean

# The hidden states that are pooled, counted from the top. The last holds little but the NLI verdict.
LAYERS = (-4, -2)


class Pooled(NamedTuple):
    logits: Tensor
    """(posts, hypotheses, labels)"""
    hypotheses: Tensor
    """(posts, hypotheses, width): the mean state of each hypothesis's tokens in `LAYERS`."""
    post: Tensor
    """(posts, width): the mean state of the post's tokens in the first of `LAYERS`."""


class SharedPass:
    @staticmethod
    def supports(config: Any) -> bool:
        return (
            config.model_type == "deberta-v2"
            and config.relative_attention
            and getattr(config, "share_att_key", False)
            and getattr(config, "position_buckets", 0) > 0
            and set(config.pos_att_type) == {"c2p", "p2c"}
            and not config.position_biased_input
            and not getattr(config, "conv_kernel_size", 0)
            and config.num_hidden_layers >= -LAYERS[0]
        )

    @torch.inference_mode()
    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.model, self.encoder = model, model.deberta.encoder
        self.cls, self.sep = tokenizer.cls_token_id, tokenizer.sep_token_id
        self.heads = model.config.num_attention_heads
        self.scale = (3 * model.config.hidden_size / self.heads) ** -0.5
        # The keys and queries of relative positions depend on no input, so they are projected once.
        positions = self.encoder.get_rel_embedding()
        attentions = [layer.attention.self for layer in self.encoder.layer]
        self.position_keys = [self._split(a.key_proj(positions)) * self.scale for a in attentions]
        self.position_queries = [self._split(a.query_proj(positions)) * self.scale for a in attentions]

    def __call__(self, posts: list[list[int]], hypotheses: list[list[int]]) -> Pooled:
        ids, position, owner = self._pack(posts, hypotheses)
        is_post = torch.arange(ids.shape[1], device=ids.device) <= max(map(len, posts))
        real = position >= 0
        sees = ((owner[:, None] == owner) | is_post) & real[:, None, :]
        mask = torch.where(sees, 0.0, -1e4).to(self.model.dtype)[:, None]
        distance = self._buckets(position[:, :, None] - position[:, None, :])[:, None]
        starts = (position[0] == 0).nonzero()[:, 0]

        states = [self.model.deberta.embeddings(ids)]
        *lower, top = range(len(self.encoder.layer))
        for n in lower:
            states.append(self._layer(n, states[-1], distance, mask, slice(None)))
        states.append(self._layer(top, states[-1], distance, mask, starts))

        words = real & (position > 0) & (ids != self.sep)
        spans = [words & ~is_post & (owner == n) for n in range(len(hypotheses))]
        means = [torch.stack([masked_mean(states[layer], span) for span in spans], 1) for layer in LAYERS]
        logits = self.model.classifier(self.model.pooler(states[-1].flatten(0, 1)[:, None]))
        return Pooled(
            logits.unflatten(0, (len(posts), -1)),
            torch.cat(means, -1),
            masked_mean(states[LAYERS[0]], words & is_post),
        )

    def _pack(self, posts: list[list[int]], hypotheses: list[list[int]]) -> tuple[Tensor, Tensor, Tensor]:
        """Token ids, each token's position (-1 for padding), and the hypothesis that each column is of."""
        longest = max(map(len, posts))
        ids, positions = [], []
        for post in posts:
            after, padding = len(post) + 2, longest - len(post)
            ids.append([*post, self.sep, *[0] * padding])
            positions.append([*range(1, after), *[-1] * padding])
            for hypothesis in hypotheses:
                ids[-1] += [self.cls, *hypothesis, self.sep]
                positions[-1] += [0, *range(after, after + len(hypothesis) + 1)]
        owner = [0] * (longest + 1) + [n for n, h in enumerate(hypotheses) for _ in range(len(h) + 2)]
        tensor = partial(torch.tensor, device=self.model.device)
        return tensor(ids), tensor(positions), tensor(owner)

    def _buckets(self, distance: Tensor) -> Tensor:
        span = self.encoder.position_buckets
        buckets = make_log_bucket_position(distance, span, self.encoder.max_relative_positions)
        return (buckets.long() + span).clamp(0, 2 * span - 1)

    def _layer(self, n: int, x: Tensor, distance: Tensor, mask: Tensor, rows: Tensor | slice) -> Tensor:
        """Layer `n`'s output for the tokens `rows`, looking only at the relative positions that occur."""
        layer = self.encoder.layer[n]
        attention = layer.attention.self
        query = self._split(attention.query_proj(x[:, rows]))
        key, value = self._split(attention.key_proj(x)), self._split(attention.value_proj(x))

        near, far = int(distance.min()), int(distance.max()) + 1
        index = (distance[:, :, rows] - near).expand(-1, self.heads, -1, -1)
        to_position = torch.einsum("bhtd,hrd->bhtr", query, self.position_keys[n][:, near:far])
        from_position = torch.einsum("bhtd,hrd->bhtr", key, self.position_queries[n][:, near:far])
        bias = to_position.gather(-1, index) + from_position.gather(-1, index.mT).mT + mask[:, :, rows]

        context = scaled_dot_product_attention(query, key, value, bias, scale=self.scale)
        x = layer.attention.output(context.transpose(1, 2).flatten(2), x[:, rows])
        return layer.output(layer.intermediate(x), x)

    def _split(self, x: Tensor) -> Tensor:
        return x.unflatten(-1, (self.heads, -1)).transpose(-3, -2)
