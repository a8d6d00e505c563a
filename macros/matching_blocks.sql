{#
    The matching blocks of difflib.SequenceMatcher(None, ref, hyp, autojunk=False).

    `pairs` has a unique `pair_id` and two lists of text, `ref` and `hyp`. The result adds
    `blocks`: the (ref_start, hyp_start, size) of each block, in order, counted from 0.

    difflib takes the longest common run first, so all runs of two or more tokens can be settled
    before any single token. That keeps "the" from joining every other "the" in a long recording.
#}
{% macro matching_blocks(pairs) %}
    with recursive
    {% for side in ['ref', 'hyp'] %}
    {{ side }}_bigrams as (
        select
            pair_id,
            unnest(range(len({{ side }}))::int[]) as position,
            unnest(list_prepend(null, {{ side }})) as previous_token,
            unnest({{ side }}) as first_token,
            unnest({{ side }}[2:]) as second_token,
            unnest({{ side }}[3:]) as next_token
        from {{ pairs }}
    ),
    {% endfor %}

    run_edges as (
        select
            pair_id,
            r.position as ref_start,
            h.position as hyp_start,
            coalesce(r.previous_token != h.previous_token, true) as opens_run,
            coalesce(r.next_token != h.next_token, true) as closes_run
        from ref_bigrams as r
        inner join hyp_bigrams as h using (pair_id, first_token, second_token)
        where opens_run or closes_run
    ),

    runs as (
        select
            pair_id,
            ref_start,
            hyp_start,
            2 + if(closes_run, 0, lead(ref_start) over diagonal - ref_start) as size
        from run_edges
        window diagonal as (partition by pair_id, ref_start - hyp_start order by ref_start)
        qualify opens_run
    ),

    -- Each round takes every window's best run and trims the others to its left or its right.
    -- A window is named by its first reference position, and carries only its own runs.
    rounds as (
        select
            pair_id,
            0 as window_start,
            ref_start,
            hyp_start,
            size,
            false as is_taken
        from runs
        union all
        select
            pair_id,
            if(is_right, best.ref_start + best.size, window_start),
            ref_start + skipped,
            hyp_start + skipped,
            kept,
            is_best
        from (
            select
                *,
                ref_start = best.ref_start and hyp_start = best.hyp_start as is_best,
                not is_best and (ref_start >= best.ref_start or hyp_start >= best.hyp_start)
                    as is_right,
                if(is_right, greatest(
                    0, best.ref_start + best.size - ref_start, best.hyp_start + best.size - hyp_start
                ), 0) as skipped,
                case
                    when is_best or is_right then size - skipped
                    else least(size, best.ref_start - ref_start, best.hyp_start - hyp_start)
                end as kept
            from (
                select
                    *,
                    arg_min(
                        struct_pack(ref_start, hyp_start, size),
                        -- Longest, then earliest in the reference, then in the hypothesis.
                        (-size::bigint * 1048576 + ref_start) * 1048576 + hyp_start
                    ) over (partition by pair_id, window_start) as best
                from rounds
                where not is_taken
            )
        )
        where kept >= 2
    ),

    taken as (
        select
            pair_id,
            list_sort(list(struct_pack(ref_start, hyp_start, size))) as long_blocks
        from rounds
        where is_taken
        group by pair_id
    ),

    gaps as (
        select
            pair_id,
            unnest(list_filter(
                {{ asr_audit.gaps_between('long_blocks') }},
                lambda gap: list_has_any(gap.ref_tokens, gap.hyp_tokens)
            ), max_depth := 2)
        from {{ pairs }}
        left join taken using (pair_id)
    ),

    -- Only single tokens match inside a gap, so difflib walks it from left to right.
    -- `reached[i]` is how far into the hypothesis the walk is before the i-th reference token.
    walks as (
        select
            *,
            list_reduce(
                list_transform(range(len(ref_tokens))::int[], lambda i: [i + 1]),
                {#- SQLFluff parses two lambda parameters only in brackets, and DuckDB only without. #}
                lambda {{ '(so_far, i)' if var('linting', false) else 'so_far, i' }}: list_append(so_far, so_far[-1] + coalesce(
                    list_position(list_slice(hyp_tokens, so_far[-1] + 1, -1), ref_tokens[i[1]]), 0
                )),
                [0]
            ) as reached
        from gaps
    ),

    singles as (
        select
            pair_id,
            flatten(list(list_transform(
                list_filter(range(len(ref_tokens))::int[], lambda i: reached[i + 2] > reached[i + 1]),
                lambda i: struct_pack(
                    ref_start := ref_start + i, hyp_start := hyp_start + reached[i + 2] - 1, size := 1
                )
            ))) as single_blocks
        from walks
        group by pair_id
    )

    select
        {{ pairs }}.*,
        list_sort(list_concat(long_blocks, single_blocks, [])) as blocks
    from {{ pairs }}
    left join taken using (pair_id)
    left join singles using (pair_id)
{% endmacro %}


{# What `ref` and `hyp` hold before each of the blocks and after the last, with the block's size. #}
{% macro gaps_between(blocks) %}
    list_transform(
        list_zip(
            list_concat([struct_pack(ref_start := 0, hyp_start := 0, size := 0)], {{ blocks }}),
            list_concat(
                {{ blocks }},
                [struct_pack(ref_start := len(ref)::int, hyp_start := len(hyp)::int, size := 0)]
            )
        ),
        lambda around: struct_pack(
            ref_start := around[1].ref_start + around[1].size,
            hyp_start := around[1].hyp_start + around[1].size,
            ref_tokens := list_slice(
                ref, around[1].ref_start + around[1].size + 1, around[2].ref_start
            ),
            hyp_tokens := list_slice(
                hyp, around[1].hyp_start + around[1].size + 1, around[2].hyp_start
            ),
            next_block := around[2]
        )
    )
{% endmacro %}
