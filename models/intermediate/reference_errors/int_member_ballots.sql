{{ config(meta={'wakes_on': 'rows'}) }}

select * from {{ ref('int_ballots') }}
semi join {{ ref('int_panels') }} using (corpus, model)
