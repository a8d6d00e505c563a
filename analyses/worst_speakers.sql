-- Which speakers are hardest, over all models? (No interval: mind the number of words.)
select
    corpus,
    speaker,
    count(distinct clip_id) as n_clips,
    count(distinct model) as n_models,
    sum(ref_words)::bigint as n_words,
    sum(substitutions + deletions + insertions) / nullif(n_words, 0) as wer
from {{ ref('clip_scores') }}
where status = 'ok' and speaker is not null
group by corpus, speaker
order by wer desc, speaker asc
