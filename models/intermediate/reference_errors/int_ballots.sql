{{ config(materialized='replaced_view') }}

select matched.* exclude (pass_key, n_matched)
from {{ ref('int_matched_words') }} as matched
inner join {{ ref('stg_settings') }} as settings using (corpus)
where {{ asr_audit.matches_enough('n_matched', 'matched.ref_words', 'settings.min_ref_match') }}
