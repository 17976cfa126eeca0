from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import threadpool_info

from ridge_explorer.numerics.parallel import run_tasks


def blas_threads(_):
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_tasks_get_one_blas_thread_here_and_then_on_other_threads():
    before = blas_threads(None)
    assert list(run_tasks(blas_threads, [0], "")) == [{1}]
    with ThreadPoolExecutor(1) as pool:
        assert list(run_tasks(blas_threads, [0], "", pool)) == [{1}]
    assert blas_threads(None) == before
