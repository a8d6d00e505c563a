{{ config(
    materialized='kept_table', meta={'key': 'search_key', 'used_in': 'int_convention_passes'}
) }}

with claims as (
    select * from {{ ref('int_reference_spellings') }}
),

attempts as (
    select * from {{ ref('int_hypotheses') }}
    inner join {{ ref('int_convention_passes') }} using (pass_key)
    where {{ asr_audit.is_new('search_key') }}
),

answers as (
    select
        claims.*,
        attempts.search_key,
        attempts.model,
        -- The pattern is slow, so it splits only the tokens that may hold either spelling.
        list_filter(
            string_split(lower(attempts.hypothesis), ' '),
            lambda token: contains(token, claims.british) or contains(token, claims.american)
        ) as tokens,
        {{ asr_audit.unpunctuated_words("array_to_string(tokens, ' ')") }} as hyp_words
    from claims
    inner join attempts using (clip_key)
)

select
    search_key,
    corpus,
    clip_key,
    model,
    british || '/' || american as member,
    ref_position,
    case
        when list_contains(hyp_words, word) then ref_position
        when list_contains(hyp_words, british) then 1
        when list_contains(hyp_words, american) then 2
    end as hyp_position
from answers
