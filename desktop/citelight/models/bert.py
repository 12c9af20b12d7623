"""BERT's forward pass for one unpadded text, without the work that its result can do without."""

from typing import Any

import torch


class _Layer(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, original: Any) -> None:
        super().__init__()
        self.original = original
        attention = original.attention.self
        self.heads, self.width = attention.num_attention_heads, attention.attention_head_size
        # As one product, its input is quantised once.
        parts = [(attention.query, self.width**-0.5), (attention.key, 1), (attention.value, 1)]
        self.weight = torch.nn.Parameter(torch.cat([part.weight * scale for part, scale in parts]).T.contiguous())
        self.bias = torch.nn.Parameter(torch.cat([part.bias * scale for part, scale in parts]))

    def forward(self, states: Any, emphasis: Any = None, only_first: bool = False) -> Any:
        projected = (states @ self.weight + self.bias).reshape(-1, 3 * self.heads, self.width)
        query, key, value = projected.transpose(0, 1).split(self.heads)
        if only_first:
            query, states = query[:, :1], states[:, :1]
        scores = query @ key.transpose(1, 2)
        attended = (scores if emphasis is None else scores + emphasis).softmax(-1) @ value
        states = self.original.attention.output(
            attended.transpose(0, 1).reshape(1, -1, self.heads * self.width), states
        )
        return self.original.output(self.original.intermediate(states), states)


class MeanEmbedding(torch.nn.Module):  # type: ignore[misc]
    """Embeds a text as the mean of its tokens.

    `groups` has a row for each set of tokens to be read as one, which then counts for as many as it holds.
    """

    def __init__(self, bert: Any) -> None:
        super().__init__()
        self.embeddings = bert.embeddings
        self.layers = torch.nn.ModuleList(map(_Layer, bert.encoder.layer))

    def forward(self, ids: Any, groups: Any) -> Any:
        sizes = groups.sum(1)
        states = (groups / sizes[:, None]) @ self.embeddings(ids, torch.zeros_like(ids))
        for layer in self.layers:
            states = layer(states, sizes.log())
        return torch.nn.functional.normalize(sizes @ states)


class Relevance(torch.nn.Module):  # type: ignore[misc]
    """Scores a question with a passage. The score is read from the first token, so the last layer skips the rest."""

    def __init__(self, classifier: Any) -> None:
        super().__init__()
        self.embeddings, self.pooler = classifier.bert.embeddings, classifier.bert.pooler
        self.layers = torch.nn.ModuleList(map(_Layer, classifier.bert.encoder.layer))
        self.verdict = classifier.classifier

    def forward(self, ids: Any, types: Any) -> Any:
        states = self.embeddings(ids, types)
        for layer in self.layers:
            states = layer(states, only_first=layer is self.layers[-1])
        return self.verdict(self.pooler(states))
