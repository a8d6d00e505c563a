with clips as (
    select * from {{ ref('int_clips') }}
),

plain as materialized (
    select
        *,
        {{ asr_audit.plain_words('text') }} as plain_text,
        {{ asr_audit.plain_words('heard_text') }} as plain_heard
    from {{ ref('int_candidate_edits') }}
),

in_context as materialized (
    select
        plain.*,
        refs.reference,
        -- Only words that one side lacks can be a stutter, so only those need their neighbours.
        plain.kind = 'insert' or len(plain.plain_heard) = 0 as is_one_sided,
        if(is_one_sided, {{ asr_audit.plain_words(
            "array_to_string(refs.tokens[greatest(1, plain.ref_index - 11):plain.ref_index], ' ')"
        ) }}, []) as plain_before,
        if(is_one_sided, {{ asr_audit.plain_words(
            "array_to_string(refs.tokens[plain.ref_end + 1:plain.ref_end + 12], ' ')"
        ) }}, []) as plain_after
    from plain
    inner join {{ ref('int_reference_tokens') }} as refs using (clip_key)
)

select
    in_context.* exclude (
        reference, is_one_sided, plain_text, plain_heard, plain_before, plain_after
    ),
    -- A verbatim reference is right to hold what a tidy transcript leaves out.
    len(plain_text) > 0 and (kind = 'insert' or plain_text != plain_heard) and not (
        is_one_sided
        and {{ asr_audit.is_disfluency(
            'plain_text', 'plain_before', 'plain_after', 'in_context.reference'
        ) }}
    ) as counts_toward_finding,
    clips.clip_id,
    clips.stratum,
    clips.unit,
    -- The same edit keeps its id from build to build. `case_id` is the same for every panel.
    {% for name, panel in [('edit_id', 'left_out'), ('case_id', "''")] %}
        left(md5(to_json([
            in_context.corpus, clips.clip_id, kind, ref_index::varchar, text, {{ panel }}
        ])), 16) as {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
from in_context
inner join clips using (clip_key)
