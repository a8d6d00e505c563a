with manifest as (
    select * from {{ ref('int_manifest') }}
),

settings as (
    select * from {{ ref('stg_settings') }}
),

included as (
    select
        manifest.* exclude (excluded_reason),
        settings.normalizer_version,
        settings.seed,
        if(
            settings.resampling_unit = 'speaker'
            and count(distinct manifest.speaker) over (partition by corpus) >= 10,
            'speaker', 'clip'
        ) as resampling_unit
    from manifest
    inner join settings using (corpus)
    where manifest.excluded_reason is null
),

-- A clip with no known speaker is a unit of its own.
named_units as (
    select
        *,
        if(
            resampling_unit = 'speaker' and speaker is not null,
            'speaker:' || speaker, 'clip:' || clip_id
        ) as unit_name
    from included
)

select
    * exclude (unit_name, seed),
    row_number() over (order by corpus, clip_id)::int as clip_key,
    {{ asr_audit.text_key('normalizer_version', 'reference') }} as reference_key,
    dense_rank() over (partition by corpus order by split nulls first)::int as stratum,
    dense_rank() over (partition by corpus order by md5(seed || ':' || unit_name))::int as unit
from named_units
