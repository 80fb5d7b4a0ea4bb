"""Time one peer on one workload of docs/performance.md, and print a JSON object.

usage: python time_peers.py PEER WORKLOAD N
"""

import json
import resource
import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

# Each peer lives in an environment of its own, so all are imported by name.
np = import_module("numpy")

NOISE = 0.01
PRIMES = np.array([2.0, 3, 5, 7, 11, 13, 17, 19])
LENGTHS = 0.5 + 0.1 * np.arange(8)
INDUCING = 500
CO2 = Path(__file__).parent.parent / "internal" / "files" / "co2" / "co2-monthly.csv"

# A job is repeated until both of these are reached, as in measure.go.
LEAST_RUNS = 2
LEAST_SECONDS = 0.5


@dataclass
class Job:
    """Only run is timed; reset precedes each run."""

    run: Callable[[], Any]
    reset: Callable[[], None] = lambda: None


def cube(n: int, first: int = 1) -> tuple[Any, Any]:
    i = np.arange(first, first + n, dtype=float)
    x = np.outer(i, np.sqrt(PRIMES)) % 1.0
    return x, np.sin(3 * x).sum(axis=1) / 4 + 0.1 * np.sin(1000 * i)


def series(n: int) -> tuple[Any, Any]:
    i = np.arange(1, n + 1, dtype=float)
    t = 0.1 * i + 0.04 * np.sin(i)
    return t, np.sin(t) + 0.1 * np.sin(1000 * i)


def sklearn_job(workload: str, n: int) -> Job:
    regressor = import_module("sklearn.gaussian_process").GaussianProcessRegressor
    k = import_module("sklearn.gaussian_process.kernels")
    if workload == "co2":
        table = np.loadtxt(CO2, delimiter=",", skiprows=1)[:n]
        years, ppm = table[:, :1], table[:, 1] - table[:, 1].mean()
        fresh = regressor(
            2500 * k.RBF(50)
            + 4 * k.RBF(100) * k.ExpSineSquared(1, 1, periodicity_bounds="fixed")
            + 0.25 * k.RationalQuadratic(1, 1)
            + 0.01 * k.RBF(0.1)
            + k.WhiteKernel(NOISE)
        )
        return Job(lambda: fresh.fit(years, ppm).log_marginal_likelihood_value_)
    if workload == "labels":
        x, y = cube(n)
        classifier = import_module("sklearn.gaussian_process").GaussianProcessClassifier
        untrained = classifier(k.ConstantKernel(1.0) * k.Matern(np.ones(8), nu=2.5))
        return Job(lambda: untrained.fit(x, y > 1.3).log_marginal_likelihood_value_)
    kernel = k.ConstantKernel(1.0) * k.RBF(LENGTHS) + k.WhiteKernel(NOISE)
    model = regressor(kernel, alpha=0.0, optimizer=None).fit(*cube(n))
    if workload == "evidence":
        return Job(lambda: model.log_marginal_likelihood(kernel.theta))
    if workload == "gradient":
        return Job(lambda: model.log_marginal_likelihood(kernel.theta, eval_gradient=True)[0])
    query = cube(n if workload == "predict" else 1, first=n + 1)[0]
    return Job(lambda: (model.predict(query, return_std=True)[1] ** 2 - NOISE).sum())


def gpytorch_job(workload: str, n: int) -> Job:
    g, torch = import_module("gpytorch"), import_module("torch")
    torch.set_default_dtype(torch.float64)
    x, y = map(torch.tensor, cube(n))
    likelihood = g.likelihoods.GaussianLikelihood()
    likelihood.noise = NOISE
    kernel = g.kernels.ScaleKernel(g.kernels.RBFKernel(ard_num_dims=8))
    kernel.outputscale = 1.0
    kernel.base_kernel.lengthscale = torch.tensor(LENGTHS)
    if workload == "sparse":
        kernel = g.kernels.InducingPointKernel(kernel, x[:INDUCING].clone(), likelihood)
        kernel.inducing_points.requires_grad_(False)

    def forward(self: Any, rows: Any) -> Any:
        return g.distributions.MultivariateNormal(torch.zeros(len(rows)), self.kernel(rows))

    model = type("Model", (g.models.ExactGP,), {"forward": forward})(x, y, likelihood)
    model.kernel = kernel
    evidence = g.mlls.ExactMarginalLogLikelihood(likelihood, model)
    query = torch.tensor(cube(n, first=n + 1)[0])
    differentiate = workload in ("gradient", "sparse")

    def run() -> Any:
        # Without this setting, GPyTorch estimates instead of computing.
        with g.settings.max_cholesky_size(10**9), torch.set_grad_enabled(differentiate):
            if workload == "predict":
                return model.eval()(query).variance.sum().item()
            model.zero_grad()
            value = evidence(model(x), y) * n
            if differentiate:
                value.backward()
            return value.item()

    return Job(run)


def george_job(workload: str, n: int) -> Job:
    george = import_module("george")
    x, y = cube(n)
    kernel = 1.0 * george.kernels.ExpSquaredKernel(LENGTHS**2, ndim=8)
    model = george.GP(kernel, white_noise=np.log(NOISE), fit_white_noise=True)

    def run() -> Any:
        model.compute(x)
        if workload == "gradient":
            model.grad_log_likelihood(y)
        return model.log_likelihood(y)

    return Job(run)


def celerite2_job(_: str, n: int) -> Job:
    celerite2 = import_module("celerite2")
    t, y = series(n)
    model = celerite2.GaussianProcess(celerite2.terms.Matern32Term(sigma=1.0, rho=2.0, eps=1e-4))

    def run() -> Any:
        model.compute(t, diag=NOISE)
        return model.log_likelihood(y)

    return Job(run)


def lapack_job(_: str, n: int) -> Job:
    """The factorisation alone, in place. Its value is the factor's last entry."""
    lapack = import_module("scipy.linalg.lapack")
    x = cube(n)[0] / LENGTHS
    squares = import_module("scipy.spatial.distance").cdist(x, x, "sqeuclidean")
    gram = np.asfortranarray(np.exp(-0.5 * squares) + NOISE * np.eye(n))
    work = gram.copy(order="F")
    return Job(
        run=lambda: lapack.dpotrf(work, lower=1, clean=0, overwrite_a=1)[0][-1, -1],
        reset=lambda: np.copyto(work, gram),
    )


PEERS: dict[str, tuple[Callable[[str, int], Job], list[str]]] = {
    "sklearn": (sklearn_job, ["evidence", "gradient", "predict", "predict-one", "co2", "labels"]),
    "gpytorch": (gpytorch_job, ["evidence", "gradient", "predict", "sparse"]),
    "george": (george_job, ["evidence", "gradient"]),
    "celerite2": (celerite2_job, ["series"]),
    "lapack": (lapack_job, ["cholesky"]),
}


def measure(job: Job) -> dict[str, float]:
    runs, total, best = 0, 0.0, float("inf")
    while runs < LEAST_RUNS or total < LEAST_SECONDS:
        job.reset()
        began = time.perf_counter()
        value = job.run()
        took = time.perf_counter() - began
        runs, total, best = runs + 1, total + took, min(best, took)
    per_mb = 2**20 if sys.platform == "darwin" else 2**10
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / per_mb
    return {"seconds": best, "peak_mb": peak, "value": float(value)}


def main() -> None:
    match sys.argv[1:]:
        case [peer, workload, n] if peer in PEERS and workload in PEERS[peer][1] and n.isdigit():
            warnings.simplefilter("ignore")
            print(json.dumps(measure(PEERS[peer][0](workload, int(n)))))
        case _:
            choices = "".join(f"\n  {name}: {' '.join(rows)}" for name, (_, rows) in PEERS.items())
            sys.exit(f"{__doc__}{choices}")


if __name__ == "__main__":
    main()
