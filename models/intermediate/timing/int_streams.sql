with events as (
    select * from {{ ref('int_stream_events') }}
),

clips as (
    select * from {{ ref('int_clips') }}
),

shown as (
    select * from events
    where event in ('partial', 'final') and not is_after_final
),

-- A partial is stable if everything shown after it, the final included, begins with its words.
stable_partials as (
    select
        stream_id,
        partials.time_s
    from shown as partials
    inner join shown as later using (stream_id)
    where
        partials.event = 'partial' and partials.words != '' and partials.final_words is not null
        and later.place > partials.place
    group by stream_id, partials.place, partials.time_s
    having bool_and(starts_with(later.words || ' ', partials.words || ' '))
),

first_stable as (
    select
        stream_id,
        min(time_s) as stable_at
    from stable_partials
    group by stream_id
),

commits as (
    select
        stream_id,
        count(*) as n_commits,
        count(*) filter (is_deleted) as n_deleted,
        count(*) filter (is_repeated) as n_repeated
    from {{ ref('int_stream_commits') }}
    group by stream_id
),

streams as (
    select
        stream_id,
        corpus,
        model,
        run_id,
        host,
        clip_id,
        repeat_index,
        max(landed_at_ns) as landed_at_ns,
        max(run_record) as run_record,
        coalesce(
            max(status) filter (status != 'ok'), if(bool_or(event = 'final'), 'ok', 'missing')
        ) as status,
        coalesce(min(time_s) filter (event = 'start'), 0) as started_at,
        coalesce(min(time_s) filter (event = 'release'), started_at + max(duration_s))
            as released_at,
        min(time_s) filter (event = 'partial' and words != '' and not is_after_final) as partial_at,
        min(time_s) filter (event = 'final') as final_at,
        min(time_s) filter (event = 'delivered') as delivered_at,
        count(*) filter (event = 'partial') as n_partials,
        count(*) filter (event = 'partial' and is_after_final) as n_late_partials
    from events
    group by stream_id, corpus, model, run_id, host, clip_id, repeat_index
)

select
    streams.*,
    partial_at - started_at as first_partial_s,
    first_stable.stable_at - started_at as first_stable_partial_s,
    final_at - coalesce(released_at, started_at + clips.duration_s) as release_to_final_s,
    delivered_at - coalesce(released_at, started_at + clips.duration_s) as release_to_delivered_s,
    coalesce(commits.n_commits, 0) as n_commits,
    coalesce(commits.n_deleted, 0) as n_deleted_commits,
    coalesce(commits.n_repeated, 0) as n_repeated_commits
from streams
left join first_stable using (stream_id)
left join commits using (stream_id)
left join clips using (corpus, clip_id)
