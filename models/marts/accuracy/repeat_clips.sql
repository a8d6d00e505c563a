with scores as (
    select
        *,
        insertions + silence_insertions as added
    from {{ ref('int_repeated_scores') }}
),

clips as (
    select * from {{ ref('int_clips') }}
)

select
    scores.corpus,
    clips.clip_id,
    scores.model,
    scores.n_passes,
    count(distinct scores.hypothesis_key) as n_texts,
    min(scores.word_errors) as min_word_errors,
    max(scores.word_errors) as max_word_errors,
    min(scores.added) as min_insertions,
    max(scores.added) as max_insertions,
    rank() over (
        partition by scores.corpus, scores.model order by max_insertions - min_insertions desc
    ) as outlier_rank
from scores
inner join clips using (clip_key)
group by scores.corpus, clips.clip_id, scores.model, scores.n_passes
having n_texts > 1
