with passes as (
    select
        passes.pass_key,
        settings.language,
        settings.own_arms
    from {{ ref('int_keyed_passes') }} as passes
    inner join {{ ref('stg_settings') }} as settings using (corpus)
    where passes.purpose = 'primary' and passes.condition = 'original'
)

select
    pass_key,
    {{ asr_audit.row_key('passes') }} as search_key
from passes
