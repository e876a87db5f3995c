"""The lab's training loop in NumPy (float64), for the speed benchmark.

Reads the sizes and the data from standard input, then answers each further line, a number of
epochs, with the CPU seconds that they took, test passes included.
"""

import json
import sys
import time

import numpy as np


def main() -> None:
    stream = sys.stdin.buffer
    size = json.loads(stream.readline())
    d, hidden, k, batch, rate = (size[key] for key in ("D", "L", "K", "batch", "rate"))

    def read(count: int) -> tuple[np.ndarray, np.ndarray]:
        inputs = np.frombuffer(stream.read(8 * count * d)).reshape(count, d)
        return inputs, np.frombuffer(stream.read(count), dtype=np.uint8)

    x_train, c_train = read(size["train"])
    x_test, c_test = read(size["test"])
    y_train = np.eye(k)[c_train]
    rng = np.random.default_rng(1)
    wh, bh = rng.normal(0, 0.1, (d, hidden)), np.zeros(hidden)
    w, b = rng.normal(0, 0.1, (hidden, k)), np.zeros(k)

    def forward(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        h = 1 / (1 + np.exp(-(x @ wh + bh)))
        s = h @ w + b
        e = np.exp(s - s.max(axis=1, keepdims=True))
        return h, e / e.sum(axis=1, keepdims=True)

    for line in stream:
        began, accuracy = time.process_time(), 0.0
        for _ in range(int(line)):
            order = rng.permutation(len(x_train))
            for first in range(0, len(order), batch):
                rows = order[first:first + batch]
                x = x_train[rows]
                h, y_hat = forward(x)
                delta = (y_hat - y_train[rows]) * (rate / len(rows))
                delta_h = (delta @ w.T) * h * (1 - h)
                w -= h.T @ delta
                b -= delta.sum(axis=0)
                wh -= x.T @ delta_h
                bh -= delta_h.sum(axis=0)
            accuracy = float((forward(x_test)[1].argmax(axis=1) == c_test).mean())
        print(time.process_time() - began, accuracy, flush=True)


if __name__ == "__main__":
    main()
