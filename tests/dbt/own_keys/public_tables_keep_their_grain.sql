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
    'slice_error_rates': 'corpus, model, slice, slice_value',
    'slice_probes': 'corpus, model, slice, slice_value, probe, part',
    'comparisons': 'corpus, baseline, candidate',
    'speaker_differences': 'corpus, baseline, candidate, speaker',
    'repeat_spread': 'corpus, model',
    'repeat_clips': 'corpus, clip_id, model',
    'gate_results': 'corpus, rule',
    'timings': 'corpus, model, host, measure, clip_id, repeat_index',
    'latency': 'corpus, model, host, measure',
    'pareto_front': 'corpus, host, measure, model',
    'clips': 'corpus, clip_id',
    'runs': 'corpus, model, condition, run_id',
    'data_issues': 'corpus, model, kind',
} %}

{% for name, grain in grains.items() %}
    select '{{ name }}' as table_name
    from {{ ref(name) }}
    group by {{ grain }}
    having count(*) > 1
    {% if not loop.last %}union all{% endif %}
{% endfor %}
