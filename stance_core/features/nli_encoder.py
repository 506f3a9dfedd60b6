"""Running an encoder over posts and hypotheses, and pooling its states into one vector per post."""

from collections.abc import Sequence

import numpy as np
import torch

from stance_core.features import int8, runtime
from stance_core.features.hub import Checkpoint
from stance_core.features.nli import entailment_label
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


class NliEncoder:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.tokenizer = runtime.load_tokenizer(checkpoint)
        self.model = runtime.load_model(checkpoint, "AutoModelForSequenceClassification")
        self.entailment = entailment_label(self.model.config.id2label)
        quick = self.entailment is not None and SharedPass.supports(self.model.config)
        self.shared = SharedPass(self.model, self.tokenizer) if quick else None
        if quick and runtime.arithmetic() == "int8" and self.model.device.type == "cpu":
            int8.quantise(self.model.deberta.encoder.layer, lambda: self.encode(*_CALIBRATION))

    def encode(self, texts: list[str], hypotheses: Sequence[str]) -> np.ndarray:
        """Two log-odds, then hidden states. `hypotheses` alternate between favor and against."""
        posts = self.tokenizer(
            texts, add_special_tokens=False, truncation=True, max_length=runtime.MAX_TOKENS
        )
        asked = self.tokenizer(list(hypotheses), add_special_tokens=False).input_ids
        extra = sum(len(ids) + 2 for ids in asked)

        def forward(rows: np.ndarray) -> torch.Tensor:
            if self.shared:
                return self._summarise(self.shared([posts.input_ids[row] for row in rows], asked))
            if self.entailment is not None:
                return self._summarise(self.pairwise([texts[row] for row in rows], hypotheses))
            return self._embed([texts[row] for row in rows])

        return runtime.in_batches(forward, [len(ids) + extra for ids in posts.input_ids])

    def pairwise(self, texts: list[str], hypotheses: Sequence[str]) -> Pooled:
        """The usual way, for any NLI model: one pass per post and hypothesis."""
        repeated = [text for text in texts for _ in hypotheses]
        pairs = runtime.tokenize(self.tokenizer, repeated, list(hypotheses) * len(texts))
        output = self.model(**pairs, output_hidden_states=True)
        layers = output.get("hidden_states") or output.encoder_hidden_states
        in_post, in_hypothesis = runtime.segment_mask(pairs, 0), runtime.segment_mask(pairs, 1)
        states = [layers[max(layer, -len(layers))] for layer in LAYERS]
        means = torch.cat([runtime.masked_mean(layer, in_hypothesis) for layer in states], -1)
        post = runtime.masked_mean(states[0], in_post)[:: len(hypotheses)]
        return Pooled(
            output.logits.unflatten(0, (len(texts), -1)), means.unflatten(0, (len(texts), -1)), post
        )

    def _summarise(self, pooled: Pooled) -> torch.Tensor:
        logits = pooled.logits.float()
        others = [n for n in range(logits.shape[-1]) if n != self.entailment]
        odds = logits[..., self.entailment] - logits[..., others].logsumexp(-1)
        by_side = [values.unflatten(1, (-1, 2)).mean(1).flatten(1) for values in (odds, pooled.hypotheses)]
        return torch.cat([*by_side, pooled.post], -1)

    def _embed(self, texts: list[str]) -> torch.Tensor:
        """For a model that is not trained on NLI: zero log-odds, then the mean state."""
        batch = runtime.tokenize(self.tokenizer, texts)
        states = self.model.base_model(**batch).last_hidden_state
        return torch.nn.functional.pad(runtime.masked_mean(states, batch.attention_mask), (2, 0))
