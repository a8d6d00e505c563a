with settings as (
    select * from {{ ref('stg_settings') }}
),

sizes as (
    select
        corpus,
        count(*) as n_clips,
        count(distinct speaker) as n_speakers,
        any_value(resampling_unit) as resampling_unit
    from {{ ref('int_clips') }}
    group by corpus
)

select
    corpus,
    settings.language,
    settings.normalizer,
    settings.normalizer_version,
    coalesce(sizes.n_clips, 0) as n_clips,
    coalesce(sizes.n_speakers, 0) as n_speakers,
    nullif(array_to_string(settings.panel, ', '), '') as panel,
    settings.majority,
    settings.include_middle,
    settings.min_run_len,
    settings.min_ref_match,
    settings.min_consensus_cer,
    settings.min_panel,
    settings.min_per_arm,
    settings.min_coverage,
    sizes.resampling_unit,
    settings.seed,
    settings.replicates
from settings
left join sizes using (corpus)
