"""One pair of models, in plain words."""

import duckdb

from probes_py.errors import InputError, require_known
from probes_py.summary.accuracy import overlap_notes, plan_notes
from probes_py.summary.text import interval, percent, print_notes, print_table, printable, wrapped
from probes_py.warehouse.database import Row, connect, rows
from probes_py.workspace import Workspace

_SIGNIFICANCE = 0.05
_SHARED_CLIPS = """
    with shared as (
        select clip_id, a.reference, a.hypothesis as baseline_text, b.hypothesis as candidate_text,
            b.substitutions + b.deletions + b.insertions
            - a.substitutions - a.deletions - a.insertions as extra
        from clip_scores as a join clip_scores as b using (corpus, clip_id, status)
        where corpus = $1 and a.model = $2 and b.model = $3 and status = 'ok' and a.ref_words > 0
    )
"""
_CLIPS = f"{_SHARED_CLIPS} from shared where extra * $4 > 0 order by abs(extra) desc, clip_id"
_CONFUSIONS = f"""{_SHARED_CLIPS}
    select ref_text, hyp_text, count(*) filter (model = $2) as in_baseline,
        count(*) filter (model = $3) as in_candidate,
        (in_candidate - in_baseline)
        * greatest(len(string_split(ref_text, ' ')), len(string_split(hyp_text, ' '))) as extra
    from alignments semi join shared using (clip_id)
    where corpus = $1 and model in ($2, $3) and op != 'equal'
    group by ref_text, hyp_text having extra * $4 > 0 order by abs(extra) desc, ref_text, hyp_text
"""


def print_comparison(
    workspace: Workspace, baseline: str, candidate: str, corpus: str | None, top: int
) -> None:
    with connect(workspace) as connection:
        for pair in _find_pairs(connection, baseline, candidate, corpus):
            _print_pair(connection, pair, top)
        print_notes(plan_notes(connection))


def _find_pairs(
    connection: duckdb.DuckDBPyConnection, baseline: str, candidate: str, corpus: str | None
) -> list[Row]:
    landed = rows(connection, "select corpus, model from error_rates")
    require_known([corpus] if corpus else [], {row["corpus"] for row in landed}, "corpus")
    models = {row["model"] for row in landed if corpus in (None, row["corpus"])}
    require_known([baseline, candidate], models, "model")
    pairs = rows(
        connection,
        """from comparisons where baseline = ? and candidate = ? and corpus = coalesce(?, corpus)
        order by corpus""",
        [baseline, candidate, corpus],
    )
    if not pairs:
        raise InputError("Name two different models that share a corpus.")
    if all(pair["refusal"] for pair in pairs):
        raise InputError(f"{baseline} and {candidate} cannot be compared: {pairs[0]['refusal']}.")
    return pairs


def _print_pair(connection: duckdb.DuckDBPyConnection, pair: Row, top: int) -> None:
    key = [pair["corpus"], pair["baseline"], pair["candidate"]]
    print(f"\n{printable(pair['corpus'])}\n")
    if pair["delta_wer"] is None:
        print(wrapped(f"Not compared: {pair['refusal'] or 'their references have no words'}."))
        return
    query = "from error_rates where corpus = $1 and model in ($2, $3) order by model"
    models = rows(connection, query, key)
    for sentence in [*_findings(pair), *_limits(pair, models)]:
        print(wrapped(sentence))
    if 0 < pair["n_speakers"] < 10:
        _print_speakers(connection, key)
    if pair["delta_wer"] and top:
        worse = pair["candidate"] if pair["delta_wer"] > 0 else pair["baseline"]
        _print_clips(pair, worse, rows(connection, _CLIPS, [*key, pair["delta_wer"]]), top)
        _print_confusions(
            pair, worse, rows(connection, _CONFUSIONS, [*key, pair["delta_wer"]])[:top]
        )


def _findings(pair: Row) -> list[str]:
    baseline, candidate, delta = pair["baseline"], pair["candidate"], pair["delta_wer"]
    better, worse = (candidate, baseline) if delta < 0 else (baseline, candidate)
    if pair["p_value"] is None:
        verdict = "There is too little data to say which is better: under 10 blocks, or no errors."
    elif pair["p_holm"] < _SIGNIFICANCE:
        verdict = f"{better} is better than {worse} on this corpus."
    elif pair["p_value"] < _SIGNIFICANCE:
        verdict = (
            f"{better} may be better than {worse}, but among {pair['n_tests']} comparisons one "
            "like this can arise by chance."
        )
    else:
        verdict = (
            f"This corpus cannot tell {candidate} from {baseline}, which does not make them equal."
        )
    sentences = [
        verdict,
        f"WER is {percent(pair['candidate_wer'], 2)} for {candidate} and "
        f"{percent(pair['baseline_wer'], 2)} for {baseline}, on the {pair['n_clips']:,} clips "
        f"({pair['ref_words']:,} words) that both completed.",
        f"The difference is {100 * delta:+.2f} points, 95% interval "
        f"{interval(pair['delta_lo'], pair['delta_hi'], 2, '+')}, from {pair['n_blocks']:,} blocks "
        f"of {pair['resampling_unit']}s.",
    ]
    if pair["p_value"] is not None:
        sentences.append(
            f"p = {pair['p_value']:.2g}, or {pair['p_holm']:.2g} after Holm's adjustment for "
            f"{pair['n_tests']} {'planned' if pair['is_planned'] else 'exploratory'} comparison(s)."
        )
    if pair["loso_min"] is not None:
        sentences.append(
            f"With any one speaker left out, it is between {100 * pair['loso_min']:+.2f} and "
            f"{100 * pair['loso_max']:+.2f} points."
        )
    return sentences


def _limits(pair: Row, models: list[Row]) -> list[str]:
    limits = [
        f"{row['model']} completed only {row['n_scored']:,} of {row['n_expected']:,} clips; the "
        "others may be harder."
        for row in models
        if row["coverage"] < 1
    ]
    if pair["resampling_unit"] == "clip":
        limits.append("The interval assumes independent clips, and is too narrow if they are not.")
    if 0 < pair["n_speakers"] < 10:
        limits.append(f"The result holds for these {pair['n_speakers']} speaker(s) only.")
    return limits + overlap_notes(pair["corpus"], models)


def _print_speakers(connection: duckdb.DuckDBPyConnection, key: list[str]) -> None:
    query = """from speaker_differences
        where corpus = ? and baseline = ? and candidate = ? and ref_words > 0 order by delta_wer"""
    print()
    print_table(
        ["speaker", "clips", "words", "difference (points)"],
        [
            [row["speaker"], row["n_clips"], row["ref_words"], f"{100 * row['delta_wer']:+.2f}"]
            for row in rows(connection, query, key)
        ],
    )


def _print_clips(pair: Row, worse: str, clips: list[Row], top: int) -> None:
    lost, shown = (sum(abs(clip["extra"]) for clip in part) for part in (clips, clips[:top]))
    net = round(abs(pair["delta_wer"]) * pair["ref_words"])
    print_notes(
        [
            f"{worse} makes {net:,} more errors in all: {lost:,} more on {len(clips):,} clips, and "
            f"{lost - net:,} fewer on others. These clips account for {shown:,} of the {lost:,}:"
        ]
    )
    for clip in clips[:top]:
        print(f"\n{printable(clip['clip_id'])}: {abs(clip['extra'])} more")
        for name, text in [
            ("reference", clip["reference"]),
            (pair["baseline"], clip["baseline_text"]),
            (pair["candidate"], clip["candidate_text"]),
        ]:
            if text is not None:
                print(wrapped(f"  {name}: {_shortened(text.strip(), 400)}", "      "))


def _print_confusions(pair: Row, worse: str, confusions: list[Row]) -> None:
    if confusions:
        print_notes([f"The confusions that cost {worse} most, and how often each model made them:"])
        print()
        print_table(
            ["reference", "written", pair["baseline"], pair["candidate"]],
            [
                [
                    *(
                        _shortened(row[name], 40) or "(nothing)"
                        for name in ("ref_text", "hyp_text")
                    ),
                    *(row["in_baseline"], row["in_candidate"]),
                ]
                for row in confusions
            ],
        )


def _shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit] + "..."
