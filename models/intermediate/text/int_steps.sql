{{ config(
    materialized='incremental',
    incremental_strategy='append',
    pre_hook="{{ asr_audit.forget_unused('pair_key', ref('int_pair_scores')) }}"
) }}

with pairs as materialized (
    select
        row_number() over ()::int as pair_id,
        pair_key,
        {{ asr_audit.tokens('ref_spaced') }} as ref,
        {{ asr_audit.tokens('hyp_spaced') }} as hyp
    from {{ ref('int_pair_scores') }}
    where {{ asr_audit.is_new('pair_key') }}
),

aligned as (
    {{ asr_audit.matching_blocks('pairs') }}
),

-- Each gap is a step, and so is the block of equal tokens that follows it.
listed as (
    select
        pair_key,
        list_filter(
            flatten(list_transform({{ asr_audit.gaps_between('blocks') }}, lambda gap: [
                struct_pack(
                    is_equal := false,
                    ref_start := gap.ref_start,
                    ref_end := gap.next_block.ref_start,
                    hyp_start := gap.hyp_start,
                    hyp_end := gap.next_block.hyp_start,
                    ref_tokens := gap.ref_tokens,
                    hyp_tokens := gap.hyp_tokens
                ),
                struct_pack(
                    is_equal := true,
                    ref_start := gap.next_block.ref_start,
                    ref_end := gap.next_block.ref_start + gap.next_block.size,
                    hyp_start := gap.next_block.hyp_start,
                    hyp_end := gap.next_block.hyp_start + gap.next_block.size,
                    ref_tokens := list_slice(
                        ref,
                        gap.next_block.ref_start + 1,
                        gap.next_block.ref_start + gap.next_block.size
                    ),
                    hyp_tokens := []
                )
            ])),
            lambda step: step.ref_end > step.ref_start or step.hyp_end > step.hyp_start
        ) as steps
    from aligned
),

steps as (
    select
        pair_key,
        unnest(range(len(steps)))::int as step,
        unnest(steps, max_depth := 2)
    from listed
)

select
    * exclude (is_equal, ref_tokens, hyp_tokens),
    case
        when is_equal then 'equal'
        when ref_start = ref_end then 'insert'
        when hyp_start = hyp_end then 'delete'
        else 'replace'
    end as op,
    array_to_string(ref_tokens, ' ') as ref_text,
    if(is_equal, ref_text, array_to_string(hyp_tokens, ' ')) as hyp_text
from steps
