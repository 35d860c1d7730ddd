# yaml-language-server: $schema=../../schemas/config.schema.json
minAvailable: 75%
toleratedDip: 2s
maxDuration: 1h

rules:
  availability-dip: { external: warning }
  model-divergence: note

overrides:
  - workloads: [staging/*]
    minAvailable: null

customRules:
  - id: unanalysed-canary
    file: unanalysed-canary.sql
    advice: Give the canary an analysis step, and let it finish before promoting.
  - id: mutable-image
    file: mutable-image.sql
    severity: warning
    advice: Deploy a version or a digest, so that a rollback brings the old code back.
