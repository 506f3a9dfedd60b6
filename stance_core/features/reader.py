"""Running an encoder over posts and hypotheses, and pooling its states into one vector per post."""

from collections.abc import Sequence

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification

from stance_core.features import int8, runtime
from stance_core.features.hub import Checkpoint
from stance_core.features.shared_pass import LAYERS, Pooled, SharedPass

# One batch of varied input for int8 to find its scales on. It is fixed, so that results repeat.
_CALIBRATION = (
    [
        "The council votes on the new bus lanes tomorrow at 7, according to a statement this morning.",
        "@someone LOL you can't be serious!!! Worst idea ever 😡 #No Way #Enough",
        "So proud of everyone who turned out today. Thank you, and let's keep going ❤️ #Together",
        "oh great, another brilliant plan from the people behind the last one... what could go wrong?",
        "Study of 1,200 households finds no change in prices (full report in the thread) 1/4",
        "I used to be against it, but my sister's town tried it and honestly it works",
    ],
    [
        "The author is in favor of the plan.",
        "The author is against Jo.",
        "I support higher taxes.",
        "I oppose it.",
    ],
)


class Reader:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.tokenizer, self.model = runtime.load(checkpoint, AutoModelForSequenceClassification)
        labels = self.model.config.id2label
        self.entailment = next((n for n, name in labels.items() if name.lower().startswith("entail")), None)
        quick = self.entailment is not None and SharedPass.supports(self.model.config)
        self.shared = SharedPass(self.model, self.tokenizer) if quick else None
        if quick and runtime.arithmetic() == "int8" and self.model.device.type == "cpu":
            int8.quantise(self.model.deberta.encoder.layer, lambda: self.encode(*_CALIBRATION))

    @torch.inference_mode()
    def encode(self, texts: list[str], hypotheses: Sequence[str]) -> np.ndarray:
        """Two log-odds, then hidden states. `hypotheses` alternate between favor and against."""
        posts = self.tokenizer(
            texts, add_special_tokens=False, truncation=True, max_length=runtime.MAX_TOKENS
        )
        asked = self.tokenizer(list(hypotheses), add_special_tokens=False).input_ids
        extra = sum(len(ids) + 2 for ids in asked)
        order, vectors = [], []
        for rows in runtime.batches([len(ids) + extra for ids in posts.input_ids]):
            if self.shared:
                vector = self._summarise(self.shared([posts.input_ids[row] for row in rows], asked))
            elif self.entailment is not None:
                vector = self._summarise(self.pairwise([texts[row] for row in rows], hypotheses))
            else:
                vector = self._embed([texts[row] for row in rows])
            order.append(rows)
            vectors.append(vector.float().cpu().numpy())
        return np.concatenate(vectors)[np.argsort(np.concatenate(order))]

    def pairwise(self, texts: list[str], hypotheses: Sequence[str]) -> Pooled:
        """The usual way, for any NLI model: one pass per post and hypothesis."""
        pairs = self.tokenizer(
            [text for text in texts for _ in hypotheses],
            list(hypotheses) * len(texts),
            padding=True,
            truncation=True,
            max_length=runtime.MAX_TOKENS,
            return_tensors="pt",
        ).to(self.model.device)
        output = self.model(**pairs, output_hidden_states=True)
        layers = output.get("hidden_states") or output.encoder_hidden_states
        sides = [[-1 if side is None else side for side in row.sequence_ids] for row in pairs.encodings]
        side = torch.tensor(sides, device=self.model.device)
        states = [layers[max(layer, -len(layers))] for layer in LAYERS]
        shape = (len(texts), len(hypotheses))
        return Pooled(
            logits=output.logits.unflatten(0, shape),
            hypotheses=torch.cat([runtime.masked_mean(s, side == 1) for s in states], -1).unflatten(0, shape),
            post=runtime.masked_mean(states[0], side == 0).unflatten(0, shape)[:, 0],
        )

    def _summarise(self, pooled: Pooled) -> torch.Tensor:
        logits = pooled.logits.float()
        others = [n for n in range(logits.shape[-1]) if n != self.entailment]
        odds = logits[..., self.entailment] - logits[..., others].logsumexp(-1)
        by_side = [values.unflatten(1, (-1, 2)).mean(1).flatten(1) for values in (odds, pooled.hypotheses)]
        return torch.cat([*by_side, pooled.post], -1)

    def _embed(self, texts: list[str]) -> torch.Tensor:
        """A model that knows no entailment gives its mean state, and no opinion."""
        batch = self.tokenizer(
            texts, padding=True, truncation=True, max_length=runtime.MAX_TOKENS, return_tensors="pt"
        ).to(self.model.device)
        states = self.model.base_model(**batch).last_hidden_state
        return torch.nn.functional.pad(runtime.masked_mean(states, batch.attention_mask), (2, 0))
