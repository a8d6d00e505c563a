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
)

select
    both_kinds.*,
    clips.clip_id,
    clips.stratum,
    clips.unit,
    -- The same edit keeps its id from build to build.
    left(md5(to_json([
        both_kinds.corpus, clips.clip_id, both_kinds.kind,
        both_kinds.ref_index::varchar, both_kinds.text, both_kinds.left_out
    ])), 16) as edit_id
from both_kinds
inner join clips using (clip_key)
