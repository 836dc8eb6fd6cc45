"""Times a training step of the `gin` baseline in PyTorch Geometric, batching included.

`graphnb bench gin --gin-peer "python bench/speed/gin_step.py"` runs it on a file of molecules.
"""

import json
import statistics
import sys
import time

import torch
from torch import Tensor, nn
from torch_geometric.data import Batch, Data
from torch_geometric.loader import DataLoader
from torch_geometric.nn import GINConv, global_add_pool

WIDTH, LAYERS, BATCH = 64, 5, 32


def mlp(inputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, WIDTH), nn.LayerNorm(WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.LayerNorm(WIDTH), nn.ReLU())


class GIN(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.first = mlp(features)
        self.layers = nn.ModuleList(GINConv(mlp(WIDTH), train_eps=True) for _ in range(LAYERS))
        self.head = nn.Linear((1 + LAYERS) * WIDTH, 2)

    def forward(self, batch: Batch) -> Tensor:
        states = [self.first(batch.x)]
        for layer in self.layers:
            states.append(layer(states[-1], batch.edge_index))
        return self.head(global_add_pool(torch.cat(states, 1), batch.batch, batch.num_graphs))


def molecule(graph: dict, features: int) -> Data:
    x = torch.zeros(graph["nodes"] * features)
    x[graph["ones"]] = 1
    edges = torch.tensor(graph["edges"], dtype=torch.long).reshape(-1, 2).T
    return Data(x=x.reshape(-1, features), edge_index=torch.cat([edges, edges.flip(0)], 1), y=int(graph["label"]))


def main(path: str) -> None:
    with open(path) as file:
        data = json.load(file)
    loader = DataLoader([molecule(graph, data["features"]) for graph in data["graphs"]], BATCH, shuffle=True)
    model = GIN(data["features"])
    optimiser = torch.optim.AdamW(model.parameters(), 3e-3, fused=True)
    times, start = [], time.perf_counter()
    for batch in loader:
        optimiser.zero_grad()
        nn.functional.cross_entropy(model(batch), batch.y).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        times.append(time.perf_counter() - start)
        start = time.perf_counter()
    print(json.dumps({"train_ms": 1000 * statistics.mean(times[20:])}))  # the first steps warm up


if __name__ == "__main__":
    main(sys.argv[1])
