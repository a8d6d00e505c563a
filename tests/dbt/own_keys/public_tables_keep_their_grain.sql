{% for name, grain in asr_audit.public_grains().items() %}
    select '{{ name }}' as table_name
    from {{ ref(name) }}
    group by {{ grain }}
    having count(*) > 1
    {% if not loop.last %}union all{% endif %}
{% endfor %}
