"""Every setting and limit. Each is read from the environment variable WALKSCOPE_<NAME>."""

import os
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path

from platformdirs import user_data_path
from pydantic import ByteSize, Field, NonNegativeInt, PositiveFloat, PositiveInt, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from walkscope.errors import InputError

PREFIX = "WALKSCOPE_"
MB, GB = 10**6, 10**9


def _usable_cores() -> int:
    from joblib import cpu_count  # slow to import, and aware of container quotas

    return cpu_count()


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    data: Path = Field(default_factory=lambda: user_data_path("walkscope", appauthor=False))
    threads: PositiveInt = Field(default_factory=_usable_cores)
    mirror: str = ""

    # Files
    max_file_bytes: ByteSize = ByteSize(4 * GB)
    max_unpacked_bytes: ByteSize = ByteSize(8 * GB)
    max_nodes: PositiveInt = 20_000_000
    max_edges: PositiveInt = 100_000_000
    max_voxels: PositiveInt = 2_000_000_000
    max_matrix_nodes: PositiveInt = 20_000

    # Analyses
    eigenpairs: PositiveInt = 256
    max_spectrum_bytes: ByteSize = ByteSize(16 * GB)
    max_walk_steps: PositiveInt = 10**12
    max_communities: PositiveInt = 2_000
    exact_centrality_nodes: PositiveInt = 20_000
    centrality_default_nodes: PositiveInt = 250_000
    gmfpt_max_bytes: ByteSize = ByteSize(2 * GB)
    max_generated_nodes: PositiveInt = 5_000_000
    max_city_nodes: PositiveInt = 50_000
    max_null_seeds: PositiveInt = 20
    max_compared_datasets: PositiveInt = 12
    max_specimens: PositiveInt = 2_000
    max_cohort_values: PositiveInt = 150_000_000
    walktrap_default_seconds: PositiveFloat = 30
    walktrap_max_bytes: ByteSize = ByteSize(8 * GB)
    node2vec_max_nodes: PositiveInt = 250_000
    links_max_paths: PositiveInt = 20_000_000_000
    links_max_repeated_paths: PositiveInt = 2_000_000_000_000
    links_max_listed: PositiveInt = 1_000_000
    links_isomap_nodes: PositiveInt = 5_000
    links_sampler_nodes: PositiveInt = 500
    motifs_max_channels: PositiveInt = 512
    motifs_max_threshold_nodes: PositiveInt = 700
    motifs_max_work: PositiveInt = 200_000_000_000
    motifs_max_fan_links: PositiveInt = 30_000_000
    recording_max_values: PositiveInt = 500_000_000
    align_max_nodes: PositiveInt = 8_000
    align_max_repeats: PositiveInt = 1_000
    align_experiment_max_nodes: PositiveInt = 1_000
    orbits_max_steps: PositiveInt = 10**12

    # Jobs
    demos: bool = True
    job_slots: PositiveInt = 2
    job_seconds: PositiveFloat | None = None
    job_bytes: ByteSize | None = None
    job_stale_seconds: PositiveFloat = 20
    redis_url: str = ""
    scheduler: str = ""
    min_free_bytes: ByteSize = ByteSize(200 * MB)

    # Serving
    url_prefix: str = "/"
    proxies: NonNegativeInt = 0
    web_workers: PositiveInt = 2
    cache_bytes: ByteSize = ByteSize(1 * GB)
    max_request_bytes: ByteSize = ByteSize(8 * MB)

    # Hosted rules
    uploads: bool = True
    password: str = Field(default="", repr=False)
    upload_days: PositiveFloat = 7
    hosted_file_bytes: ByteSize = ByteSize(200 * MB)
    hosted_unpacked_bytes: ByteSize = ByteSize(500 * MB)
    hosted_nodes: PositiveInt = 500_000
    hosted_edges: PositiveInt = 5_000_000
    hosted_voxels: PositiveInt = 150_000_000
    hosted_matrix_nodes: PositiveInt = 5_000
    hosted_job_seconds: PositiveFloat = 1800
    hosted_job_bytes: ByteSize = ByteSize(4 * GB)
    hosted_recording_values: PositiveInt = 100_000_000
    visitor_bytes: ByteSize = ByteSize(2 * GB)
    visitor_files: PositiveInt = 100
    total_bytes: ByteSize = ByteSize(50 * GB)
    visitor_jobs: PositiveInt = 6
    total_jobs: PositiveInt = 60
    visitor_requests_per_minute: PositiveInt = 1_200
    total_requests_per_minute: PositiveInt = 30_000

    # Drawing
    frame_bytes: ByteSize = ByteSize(64 * MB)
    stream_seconds: PositiveFloat = 120
    plotly_max_nodes: PositiveInt = 20_000

    def exact_by_size(self, nodes: int) -> bool | None:
        """Whether centralities are exact, if `exact_centrality_nodes` has been set. Otherwise their work decides."""
        return nodes <= self.exact_centrality_nodes if "exact_centrality_nodes" in self.model_fields_set else None

    def for_visitors(self) -> "Settings":
        """These settings, with each limit lowered to its hosted value."""
        lowered = {
            "max_file_bytes": self.hosted_file_bytes,
            "max_unpacked_bytes": self.hosted_unpacked_bytes,
            "max_nodes": self.hosted_nodes,
            "max_generated_nodes": self.hosted_nodes,
            "max_edges": self.hosted_edges,
            "recording_max_values": self.hosted_recording_values,
            "max_voxels": self.hosted_voxels,
            "max_matrix_nodes": self.hosted_matrix_nodes,
            "walktrap_max_bytes": self.hosted_job_bytes,
            "max_spectrum_bytes": self.hosted_job_bytes,
            "job_seconds": self.hosted_job_seconds,
            "job_bytes": self.hosted_job_bytes,
        }
        return self.model_copy(update={name: min(cap, getattr(self, name) or cap) for name, cap in lowered.items()})


serving_visitor: ContextVar[bool] = ContextVar("serving_visitor", default=False)
"""True within a request or a job of a hosted dashboard's visitor."""


def settings() -> Settings:
    """The settings as the environment has them now."""
    environment = tuple((name, os.environ[name]) for name in os.environ if name.startswith(PREFIX))
    return _parsed(environment, serving_visitor.get())


@lru_cache(maxsize=2)
def _parsed(environment: tuple[tuple[str, str], ...], for_visitor: bool) -> Settings:
    try:
        return Settings().for_visitors() if for_visitor else Settings()
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"The setting {PREFIX}{str(first['loc'][0]).upper()} is wrong: {first['msg']}.") from error
