"""Workers on a Dask cluster."""

import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from distributed import Client, KilledWorker, Worker, WorkerPlugin
from distributed.client import FutureCancelledError

import spacy_learner
from spacy_learner.batch.findings import Settings
from spacy_learner.batch.workers import (
    CHUNKS_PER_WORKER,
    EXAMINERS,
    Examiner,
    Pending,
    Texts,
    Workers,
    examine_in_worker,
)
from spacy_learner.errors import UserError

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 120


class Pipeline(WorkerPlugin):
    """Carries the settings, and the folders that they name, to each worker, also to one that joins later."""

    def __init__(self, settings: Settings) -> None:
        self.name = f"spacy-learner-{uuid.uuid4().hex}"
        self.version = spacy_learner.__version__
        self.settings = settings
        self.folders = {
            setting: {
                file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()
            }
            for setting, folder in settings.folders().items()
        }

    def setup(self, worker: Worker) -> None:
        self._scratch = tempfile.TemporaryDirectory(dir=worker.local_directory)
        if self.version != spacy_learner.__version__:
            raise UserError(
                f"A worker has spacy-learner {spacy_learner.__version__}, and this machine {self.version}. "
                "Install the same version on both."
            )
        copies = {setting: Path(self._scratch.name, setting) for setting in self.folders}
        for setting, copy in copies.items():
            for name, content in self.folders.pop(setting).items():
                (copy / name).parent.mkdir(parents=True, exist_ok=True)
                (copy / name).write_bytes(content)
        EXAMINERS[self.name] = Examiner(replace(self.settings, **{name: str(copy) for name, copy in copies.items()}))  # type: ignore[arg-type]

    def teardown(self, worker: Worker) -> None:
        EXAMINERS.pop(self.name, None)
        self._scratch.cleanup()


@contextmanager
def dask_cluster(settings: Settings, evidence: bool, address: str) -> Iterator[Workers]:
    """The scheduler gives the chunks of a worker that dies to another."""
    plugin = Pipeline(settings)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"No Dask scheduler answers at {address}. Give its address, like tcp://HOST:8786.") from error

    def submit(texts: Texts) -> Pending:
        future = client.submit(examine_in_worker, plugin.name, texts, evidence, pure=False)
        return future.result

    with client:
        try:
            client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError as error:
            raise UserError(f"The cluster has no workers. Start some with: dask worker {address}") from error
        try:
            client.register_plugin(plugin)
            yield Workers(submit, lambda: CHUNKS_PER_WORKER * max(1, len(client.nthreads())))
        except ModuleNotFoundError as error:
            raise UserError(f"The cluster lacks {error.name}. Install there what is installed here.") from error
        except KilledWorker as error:
            raise UserError(
                "The same essays killed several workers. Give each worker more memory, and run again."
            ) from error
        except FutureCancelledError as error:
            raise UserError(f"The connection to {address} was lost. Run again when the cluster is back.") from error
        finally:
            with suppress(Exception):  # the cluster may be gone, and the first error is the one to show
                client.unregister_worker_plugin(plugin.name)
