with passes as (
    select
        corpus,
        model,
        count(*) as n_clips,
        sum(ref_words)::bigint as n_words,
        sum(word_errors) / nullif(n_words, 0) as wer
    from {{ ref('int_repeated_scores') }}
    group by corpus, model, run_id, repeat_index
),

changed as (
    select
        corpus,
        model,
        count(*) as n_changed_clips,
        max(max_insertions - min_insertions) as widest_insertion_range
    from {{ ref('repeat_clips') }}
    group by corpus, model
)

select
    corpus,
    model,
    count(*) as n_passes,
    passes.n_clips,
    passes.n_words as ref_words,
    min(passes.wer) as wer_min,
    median(passes.wer) as wer_median,
    max(passes.wer) as wer_max,
    list_stddev_samp(list(passes.wer order by passes.wer)) as wer_sd,
    coalesce(max(changed.n_changed_clips), 0) as n_changed_clips,
    coalesce(max(changed.widest_insertion_range), 0) as widest_insertion_range
from passes
left join changed using (corpus, model)
group by corpus, model, passes.n_clips, passes.n_words
