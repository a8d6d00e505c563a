-- Why is a model flagged or suggestive?
select * from {{ ref('findings') }}
where level in ('flagged', 'suggestive')
order by level, corpus, model, probe
