{% set grains = {
    'corpora': 'corpus',
    'clip_scores': 'corpus, clip_id, model',
    'alignments': 'corpus, clip_id, model, step',
    'edits': 'edit_id',
    'edit_verdicts': 'edit_id, model',
    'accept_ref': 'corpus, model',
    'corrected_references': 'corpus, clip_id',
    'corrected_error_rates': 'corpus, model',
    'convention_matches': 'corpus, clip_id, model, family',
    'switch_arms': 'corpus, family, model, arm_position',
    'switch_rates': 'corpus, family, model',
    'error_rates': 'corpus, model',
    'data_issues': 'corpus, model, kind',
} %}

{% for name, grain in grains.items() %}
    select '{{ name }}' as table_name
    from {{ ref(name) }}
    group by {{ grain }}
    having count(*) > 1
    {% if not loop.last %}union all{% endif %}
{% endfor %}
