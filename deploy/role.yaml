# All that `rollout-replay record` and `why` need in one namespace. docs/connecting.md shows how to bind it.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: rollout-replay
rules:
  - apiGroups: ['']
    resources: [pods, services]
    verbs: [list, watch]
  - apiGroups: [apps]
    resources: [deployments, statefulsets, daemonsets, replicasets]
    verbs: [list, watch]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [list, watch]
  - apiGroups: [argoproj.io]
    resources: [rollouts, analysisruns, experiments]
    verbs: [list, watch]
  # Without the rest, record goes on with a notice.
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [list, watch]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [list, watch]
  - apiGroups: [networking.istio.io]
    resources: [virtualservices, destinationrules]
    verbs: [list, watch]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [httproutes]
    verbs: [list, watch]
  - apiGroups: [traefik.io]
    resources: [traefikservices]
    verbs: [list, watch]
  - apiGroups: ['']
    resources: [events]
    verbs: [list, watch]
