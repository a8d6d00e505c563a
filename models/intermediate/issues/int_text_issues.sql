{{ config(materialized='replaced_view') }}

with settings as (
    select * from {{ ref('stg_settings') }}
),

clips as (
    select * from {{ ref('int_clips') }}
),

texts as (
    select
        corpus,
        model,
        clip_key,
        hypothesis as text,
        hypothesis_normalized as normalized
    from {{ ref('int_primary_texts') }}
    where pair_key is not null
    union all by name
    select
        corpus,
        clip_key,
        reference as text,
        reference_normalized as normalized
    from {{ ref('int_reference_tokens') }}
),

saved_normalized as (
    select
        corpus,
        texts.model,
        'already_normalized' as kind,
        count(*) as n,
        left(min(texts.text), 80) as example
    from texts
    inner join settings using (corpus)
    where texts.normalized != '' and settings.normalizer != 'none'
    group by corpus, texts.model
    having n >= 5 and avg((trim(texts.text, ' ') = texts.normalized)::int) >= 0.95
),

suspects as materialized (
    select texts.*
    from texts
    inner join settings using (corpus)
    where
        settings.normalizer like 'whisper%' and regexp_matches(texts.text, '[’‘ʼ]|(?i:archaeology)')
        and not regexp_matches(settings.normalizer, '^whisper-(basic|repaired)')
),

quirks as (
    select
        suspects.corpus,
        suspects.model,
        'whisper_quirk' as kind,
        count(*) as n,
        min(clips.clip_id) as example
    from suspects
    inner join clips using (clip_key)
    where
        asr_normalize('repair of ' || clips.normalizer_version, suspects.text)
        != suspects.normalized
    group by suspects.corpus, suspects.model
),

other_scripts as (
    select
        corpus,
        'not_english' as kind,
        count(*) filter (regexp_matches(clips.reference, '[^\PL\p{Latin}]{2}')) as n,
        min(clips.clip_id) filter (regexp_matches(clips.reference, '[^\PL\p{Latin}]{2}')) as example
    from clips
    inner join settings using (corpus)
    where settings.language = 'en' and settings.normalizer like 'whisper%'
    group by corpus
    having n > count(*) / 2
)

select * from saved_normalized
union all by name
select * from quirks
union all by name
select * from other_scripts
