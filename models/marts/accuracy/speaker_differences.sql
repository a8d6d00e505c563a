with speakers as (
    select
        corpus,
        baseline,
        candidate,
        speaker,
        sum(n_clips)::bigint as n_clips,
        sum(ref_words)::bigint as ref_words,
        sum(candidate_word_errors - baseline_word_errors)::bigint as delta_errors
    from {{ ref('int_ordered_pair_units') }}
    group by corpus, baseline, candidate, speaker
)

select
    *,
    delta_errors / nullif(ref_words, 0) as delta_wer,
    (sum(delta_errors) over pair - delta_errors) / nullif(sum(ref_words) over pair - ref_words, 0)
        as delta_wer_without
from speakers
window pair as (partition by corpus, baseline, candidate)
qualify speaker is not null
