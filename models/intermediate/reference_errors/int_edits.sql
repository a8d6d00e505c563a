with clips as (
    select * from {{ ref('int_clips') }}
),

both_kinds as (
    select
        *,
        'delete' as kind
    from {{ ref('int_delete_edits') }}
    union all by name
    select
        *,
        'insert' as kind
    from {{ ref('int_insert_edits') }}
),

described as materialized (
    select
        *,
        asr_normalize('unicode', text) as plain_text,
        asr_normalize('unicode', coalesce(heard_text, '')) as plain_heard
    from both_kinds
)

select
    described.* exclude (plain_text, plain_heard),
    -- An edit of nothing but case, punctuation or fillers is a matter of style.
    not regexp_full_match(plain_text, '((u+h+m*|u+m+|h+m+|m+h?m+|e+r+m*|[ae]+h+)( |$))*')
    and (kind = 'insert' or plain_text != plain_heard) as counts_toward_finding,
    clips.clip_id,
    clips.stratum,
    clips.unit,
    -- The same edit keeps its id from build to build.
    left(md5(to_json([
        described.corpus, clips.clip_id, kind, ref_index::varchar, text, left_out
    ])), 16) as edit_id
from described
inner join clips using (clip_key)
