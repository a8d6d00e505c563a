-- A public bundle's counts were made elsewhere, by a normaliser whose word pairs it does not hold.
with published as (
    select distinct
        corpus,
        published_normalizer
    from {{ source('landing', 'manifest') }}
    where published_normalizer is not null
)

select settings.* replace (coalesce(published_normalizer, normalizer) as normalizer)
from {{ source('landing', 'settings') }} as settings
left join published using (corpus)
