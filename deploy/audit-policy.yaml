# For the API server's --audit-policy-file: the writes that bear on a rollout, with their bodies.
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
  - level: RequestResponse
    verbs: [create, update, patch, delete, deletecollection]
    resources:
      - {
          group: argoproj.io,
          resources: [rollouts, rollouts/*, analysisruns, analysisruns/*, experiments, experiments/*],
        }
      - { group: flagger.app }
      - { group: apps }
      - { group: batch, resources: [jobs, jobs/status] }
      - { group: '', resources: [pods, pods/status, pods/eviction, services] }
      - { group: autoscaling }
      - { group: networking.k8s.io, resources: [ingresses] }
      - { group: networking.istio.io, resources: [virtualservices, destinationrules] }
      - { group: gateway.networking.k8s.io, resources: [httproutes] }
      - { group: traefik.io, resources: [traefikservices] }
  - level: None
