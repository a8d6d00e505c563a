{#
    The block bootstrap of a ratio of sums. docs/comparisons.md describes the method.

    `counts` has `corpus`, the `keys` that name a series, `stratum` and `unit` from int_clips, and
    integers: `numerator`, `denominator`, and `events`, which is zero only if nothing happened.
    Integers keep every sum exact, so no digit depends on the order in which threads add.

    The result has one row per series: `n_blocks`, `lo`, `hi`, `standard_error`, and `ordered`,
    the replicates' sorted ratios. All but `n_blocks` are NULL under 10 blocks or without events.
#}
{% macro bootstrap(counts, keys) %}
    {%- set series = (['corpus'] + keys) | join(', ') %}
    with units as (
        select
            {{ series }},
            stratum,
            unit,
            sum(numerator) as numerator,
            sum(denominator) as denominator,
            sum(events) as events
        from {{ counts }}
        group by {{ series }}, stratum, unit
    ),

    blocks as (
        select
            {{ series }},
            stratum,
            {{ asr_audit.deal_into_blocks(series) }} as block,
            numerator,
            denominator,
            events
        from units
    ),

    block_sums as (
        select
            {{ series }},
            stratum,
            block,
            sum(numerator)::double as numerator,
            sum(denominator)::double as denominator,
            sum(events) as events
        from blocks
        group by {{ series }}, stratum, block
    ),

    strata as materialized (
        select
            {{ series }},
            dense_rank() over (order by {{ series }}) as series_id,
            stratum,
            count(*) as n_blocks,
            sum(count(*)) over (partition by {{ series }})::bigint as n_series_blocks,
            n_series_blocks >= 10 and sum(sum(events)) over (partition by {{ series }}) > 0
                as is_enough,
            list(numerator order by block) as numerators,
            list(denominator order by block) as denominators
        from block_sums
        group by {{ series }}, stratum
    ),

    shaped as materialized (
        select
            strata.*,
            settings.seed,
            settings.replicates as n_replicates,
            dense_rank() over (order by seed, n_replicates, stratum, n_blocks) as shape_id,
            dense_rank() over (order by seed, n_replicates, stratum, n_blocks, denominators)
                as denominator_id
        from strata
        inner join {{ ref('stg_settings') }} as settings using (corpus)
        where is_enough
    ),

    -- Most series share their denominators, which need resampling only once.
    vectors as (
        select shape_id, series_id as vector_id, numerators as vector from shaped
        union all
        select distinct shape_id, -denominator_id, denominators from shaped
    ),

    weights as (
        {{ asr_audit.bootstrap_weights('shaped') }}
    ),

    totals as materialized (
        select
            shape_id,
            vectors.vector_id,
            weights.replicate,
            list_inner_product(weights.weights, vectors.vector) as total
        from weights
        inner join vectors using (shape_id)
    ),

    ratios as (
        select
            shaped.series_id,
            above.replicate,
            sum(above.total) / nullif(sum(below.total), 0) as ratio
        from shaped
        inner join totals as above
            on shaped.shape_id = above.shape_id and shaped.series_id = above.vector_id
        inner join totals as below
            on -shaped.denominator_id = below.vector_id and above.replicate = below.replicate
        group by shaped.series_id, above.replicate
    ),

    distributions as (
        select
            series_id,
            list_sort(list(ratio)) as ordered
        from ratios
        where ratio is not null
        group by series_id
    )

    select
        {{ series }},
        n_series_blocks as n_blocks,
        {{ asr_audit.percentile('ordered', 0.025) }} as lo,
        {{ asr_audit.percentile('ordered', 0.975) }} as hi,
        list_stddev_samp(ordered) as standard_error,
        ordered
    from (select distinct {{ series }}, series_id, n_series_blocks from strata)
    left join distributions using (series_id)
{% endmacro %}


{#
    A unit's block within its stratum, over rows that are one unit each. Units are in random order
    already. Past 1,000 of them, the strata share 1,000 blocks in proportion to their sizes.
#}
{% macro deal_into_blocks(series) -%}
    (row_number() over (partition by {{ series }}, stratum order by unit) - 1) % greatest(
        1,
        1000 * count(*) over (partition by {{ series }}, stratum)
        // count(*) over (partition by {{ series }})
    )
{%- endmacro %}


{#
    How often each replicate draws each block, as a list of `weights` per shape and replicate.
    `shapes` has shape_id, seed, n_replicates, stratum and n_blocks.

    A draw depends only on the seed, the stratum, the replicate and the draw's number, through MD5
    and MurmurHash3's finaliser. DuckDB's own random() and hash() may change between versions.
#}
{% macro bootstrap_weights(shapes) %}
    with shapes as (
        select distinct shape_id, seed, n_replicates, stratum, n_blocks from {{ shapes }}
    ),

    replicates as (
        select
            shape_id,
            n_blocks::ubigint as n_blocks,
            seed,
            list_transform(
                range(n_blocks),
                lambda draw: {{ asr_audit.md5_word("seed || ':draw:' || stratum || ':' || draw") }}
            ) as draw_keys,
            unnest(range(n_replicates)::int[]) as replicate
        from shapes
    ),

    keyed as (
        select
            *,
            {{ asr_audit.md5_word("seed || ':replicate:' || replicate") }} as replicate_key
        from replicates
    )

    select
        shape_id,
        replicate,
        asr_tally(list_transform(
            list_transform(
                list_transform(
                    list_transform(draw_keys, lambda x: xor(x, replicate_key)),
                    lambda x: (xor(x, x >> 16) * 2246822507::ubigint) & 4294967295::ubigint
                ),
                lambda x: (xor(x, x >> 13) * 3266489909::ubigint) & 4294967295::ubigint
            ),
            lambda x: ((xor(x, x >> 16) * n_blocks) >> 32)::int
        )) as weights
    from keyed
{% endmacro %}


{% macro md5_word(text) -%}
    ('0x' || left(md5({{ text }}), 8))::ubigint
{%- endmacro %}
