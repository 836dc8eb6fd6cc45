"""Writes the fixtures in this folder with NetworkX (3.6.1): python write.py"""

import json
import pathlib

import networkx as nx

here = pathlib.Path(__file__).parent

water = nx.Graph(name="water", label="=1+1")
water.add_node("O", element="O", mass=16, donor=True)
water.add_nodes_from(["H1", "H2"], element="H", mass=1.008, donor=False)
water.add_edges_from([("O", "H1"), ("O", "H2")], weight=0.96, bond="single")

ions = nx.MultiDiGraph(name="ions", label="<b>")
ions.add_nodes_from([10, 20, 5], element="Na", mass=23, donor=False)
ions.add_edges_from([(10, 20), (10, 20), (20, 10), (20, 20)], weight=2, bond="ionic")

for key in ["edges", "links"]:
    data = [nx.node_link_data(g, edges=key) for g in [ions, water]]
    (here / f"{key}.json").write_text(json.dumps(data) + "\n")

grid = nx.grid_2d_graph(2, 2)
nx.set_node_attributes(grid, {v: [v[0] / 2, v[1]] for v in grid}, "pos")
(here / "grid.json").write_text(json.dumps(nx.node_link_data(grid), sort_keys=True) + "\n")

(here / "graphml").mkdir(exist_ok=True)
for g in [ions, water]:
    nx.write_graphml(g, here / "graphml" / f"{g.name}.graphml")
