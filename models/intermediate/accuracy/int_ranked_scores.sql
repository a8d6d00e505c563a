{{ config(materialized='replaced_view') }}

with scores as (
    select * from {{ ref('int_primary_scores') }}
),

runs as (
    select * from {{ ref('int_runs') }}
),

settings as (
    select * from {{ ref('stg_settings') }}
),

models as (
    select
        corpus,
        model,
        count(*) filter (scores.status = 'ok') / count(*) >= settings.min_coverage
        and bool_or(scores.status = 'ok')
        and not runs.has_other_normalizer as is_ranked
    from scores
    inner join runs using (corpus, model, condition, run_id)
    inner join settings using (corpus)
    group by corpus, model, settings.min_coverage, runs.has_other_normalizer
),

common_clips as (
    select
        scores.clip_key,
        bool_and(scores.status = 'ok') as is_common
    from scores
    inner join models using (corpus, model)
    where models.is_ranked
    group by scores.clip_key
)

select
    scores.*,
    models.is_ranked and common_clips.is_common as is_common
from scores
inner join models using (corpus, model)
left join common_clips using (clip_key)
