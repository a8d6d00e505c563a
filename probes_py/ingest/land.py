"""Staging a set of files in a workspace."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from probes_py.bundle.read import is_bundle, read_bundle
from probes_py.errors import InputError
from probes_py.ingest.columns import known_names
from probes_py.ingest.discovery import find_sources, folder_corpus
from probes_py.ingest.joins import CorpusCheck
from probes_py.ingest.options import IngestOptions
from probes_py.ingest.predictions import landed_runs
from probes_py.ingest.readers import read_sheet
from probes_py.ingest.references import correction_rows, manifest_rows
from probes_py.ingest.sheet import Sheet
from probes_py.workspace.landing import Key
from probes_py.workspace.transaction import Transaction


@dataclass
class Ingest:
    transaction: Transaction
    options: IngestOptions
    origins: dict[Key, Path] = field(default_factory=dict)
    replaced: set[Key] = field(default_factory=set)
    _columns_seen: set[str] = field(default_factory=set)

    @property
    def corpora(self) -> list[str]:
        return sorted({key.corpus for key in self.origins})

    def stage(self, paths: Sequence[Path]) -> None:
        """Read and check everything. Nothing lands until the transaction commits."""
        options = self.options
        bundles = [path for path in paths if is_bundle(path)]
        for path in bundles:
            for key, rows in read_bundle(path, options.corpus, self.transaction):
                self._stage(key, rows, path)
        for source in find_sources([path for path in paths if path not in bundles], options):
            for key, rows in landed_runs(self._read(source.path), source, options):
                self._stage(key, rows, source.path)
        if options.references and options.dataset:
            raise InputError("Give --references or --dataset, not both.")
        if options.references:
            sheet = self._read(options.references)
            corpus = self._one_corpus(options.references, self.corpora)
            self._stage_manifest(sheet, corpus, options.references.absolute().parent)
        if options.dataset:
            self._stage_dataset(options.dataset)
        if options.corrections:
            self._stage_corrections(options.corrections)

        if unused := set(options.columns.values()) - self._columns_seen - {""}:
            raise InputError(f"--column: no file has a column named {min(unused)!r}.")
        for corpus in self.corpora:
            files = [file for file in self.transaction.files if file.key.corpus == corpus]
            CorpusCheck(files, self.origins).run()

    def _read(self, path: Path) -> Sheet:
        sheet = read_sheet(path, known_names(self.options.columns))
        self._columns_seen |= set(sheet.columns)
        return sheet

    def _stage(self, key: Key, rows: pl.DataFrame, path: Path) -> None:
        if key in self.origins:
            raise InputError(
                f"{self.origins[key]} and {path} both hold run {key.run_id!r} of {key.model!r} in "
                f"corpus {key.corpus!r}. Join the files, or land them one at a time with another "
                "--model, --corpus or --run-id."
            )
        if any(file.key == key for file in self.transaction.files):
            self.replaced.add(key)
        self.origins[key] = path
        self.transaction.stage(key, rows.to_arrow())

    def _stage_dataset(self, name: str) -> None:
        from probes_py.audio.dataset import Dataset, stream_dataset

        options = self.options
        dataset = Dataset(name, options.dataset_config, options.split or "test", options.limit)
        sheet = stream_dataset(dataset, self.transaction.staging_dir)
        self._columns_seen |= set(sheet.columns)
        corpus = self._one_corpus(sheet.path, self.corpora or [dataset.corpus_name])
        self._stage_manifest(sheet, corpus, Path())

    def _stage_manifest(self, sheet: Sheet, corpus: str, audio_folder: Path) -> None:
        rows, path = manifest_rows(sheet, self.options, audio_folder), sheet.path
        self._stage(Key("manifest", corpus), rows, path)
        if "language" in rows.columns and not self.options.language:
            languages = rows["language"].drop_nulls().unique().sort().to_list()
            if len(languages) > 1:
                raise InputError(
                    f"{path} has several languages ({', '.join(languages[:5])}), and a corpus has "
                    "one. Split the file, or choose with --language."
                )
            for language in languages:
                self.transaction.study_file.set(corpus, {"language": language})

    def _stage_corrections(self, path: Path) -> None:
        rows = correction_rows(self._read(path), self.options)
        landed = sorted({file.key.corpus for file in self.transaction.files})
        corpus = self._one_corpus(path, self.corpora or landed)
        if "corpus" in rows.columns and rows["corpus"].n_unique() > 1:
            rows = rows.filter(pl.col("corpus") == corpus)
            if rows.is_empty():
                raise InputError(f"{path} holds several corpora, and none is {corpus!r}.")
        self._stage(Key("corrections", corpus), rows, path)

    def _one_corpus(self, path: Path, candidates: list[str]) -> str:
        if not self.options.corpus and len(candidates) > 1:
            raise InputError(
                f"{path} can belong to only one of the corpora {', '.join(candidates)}. Land one "
                "corpus at a time, and name it with --corpus."
            )
        return self.options.corpus or next(iter(candidates), folder_corpus(path))
