asr_audit:
  target: workspace
  outputs:
    workspace:
      type: duckdb
      path: "{{ env_var('ASR_AUDIT_WORKSPACE', '') or 'asr-audit-workspace' }}/audit.duckdb"
      threads: 2
      plugins:
        - module: probes_py.warehouse.plugin
