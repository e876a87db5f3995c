"""A student's notebook. It runs the code that the page shows, given on standard input, then calls
its function on results computed here, rightly and wrongly. Each line of output is a case."""

import contextlib
import io
import json
import sys
from typing import Any

import numpy as np

page: dict[str, Any] = {}
exec(sys.stdin.read(), page)


def backprop(X: Any, y: Any, Wh: Any, bh: Any, W: Any, b: Any, bug: str = "") -> dict[str, Any]:
    N = len(X)
    H = 1 / (1 + np.exp(-(X @ Wh + bh)))
    E = np.exp(H @ W + b)
    P = E / E.sum(axis=0 if "axis" in bug else 1, keepdims=True)
    Y = np.eye(W.shape[1], dtype=X.dtype)[y - 1 if "labels" in bug else y]
    D = Y - P if "sign" in bug else P - Y
    if "diagonal" in bug:
        D = D * Y
    G = H.T @ D / N
    back = W - 0.1 * G if "early" in bug else W
    DH = D @ back.T * (1 if "slope" in bug else H * (1 - H))
    loss = -(Y * np.log(P)).sum() / N
    return {"loss": loss, "Delta": D, "gradW": G, "gradb": D.mean(axis=0), "gradWh": X.T @ DH / N}


def ask(case: str, name: str, result: Any, data: dict[str, Any]) -> None:
    said = io.StringIO()
    with contextlib.redirect_stdout(said):
        page["diagnostic"](name, result, **data)
    print(json.dumps([case, said.getvalue()]))


small = {key: page[key] for key in ("X", "y", "Wh", "bh", "W", "b")}
for name, result in backprop(**small).items():
    ask("right", name, result, small)
ask("sign and mean", "gradW", 5 * backprop(**small, bug="sign")["gradW"], small)
ask("sign and mean", "loss", round(-5 * float(backprop(**small)["loss"]), 4), small)
ask("pytorch", "gradW", backprop(**small)["gradW"].T, small)
ask("pytorch", "Delta", backprop(**small)["Delta"] / 5, small)
for bug in "axis", "labels", "early", "diagonal slope":
    ask(bug, "gradWh", backprop(**small, bug=bug)["gradWh"], small)
with np.errstate(all="ignore"):
    huge = {**small, "W": 5000 * small["W"]}
    ask("overflow", "gradW", backprop(**huge)["gradW"], huge)
    ask("ln 0", "loss", np.float64("inf"), small)

rng = np.random.default_rng(1)
sizes = {"X": (100, 784), "Wh": (784, 100), "bh": (100,), "W": (100, 10), "b": (1, 10)}
mnist: dict[str, Any] = {key: rng.normal(0, 0.3, size).astype("f4") for key, size in sizes.items()}
mnist["y"] = rng.integers(10, size=100)
ask("right", "gradWh", backprop(**mnist)["gradWh"], mnist)
ask("right", "gradWh", backprop(**mnist)["gradWh"].round(4), mnist)
ask("sign and mean", "gradWh", 100 * backprop(**mnist, bug="sign")["gradWh"], mnist)
