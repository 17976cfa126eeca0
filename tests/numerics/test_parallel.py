from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import threadpool_info, threadpool_limits

from ridge_explorer.numerics.parallel import one_blas_thread, run_tasks


def blas_threads(_):
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_tasks_get_one_blas_thread_here_and_then_on_other_threads():
    before = blas_threads(None)
    assert list(run_tasks(blas_threads, [0], "")) == [{1}]
    with ThreadPoolExecutor(1) as pool:
        assert list(run_tasks(blas_threads, [0], "", pool)) == [{1}]
    assert blas_threads(None) == before


def test_threads_are_restored_when_the_first_user_is_not_the_last():
    original = threadpool_limits(2, "blas")
    with threadpool_limits(2, "blas"):  # Leaving the block lets other threads set limits.
        before = blas_threads(None)
    with original, ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as second:
        first.submit(one_blas_thread.__enter__).result()
        second.submit(one_blas_thread.__enter__).result()
        first.submit(one_blas_thread.__exit__).result()
        assert blas_threads(None) == {1}
        second.submit(one_blas_thread.__exit__).result()
        assert blas_threads(None) == before == {2}
