# What `rollout-replay why` needs in the namespace of a controller whose log it reads.
# docs/connecting.md shows how to bind it. It is apart from role.yaml, which would otherwise open every application's log.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: rollout-replay-controller-log
rules:
  - apiGroups: ['']
    resources: [pods]
    verbs: [list]
  - apiGroups: ['']
    resources: [pods/log]
    verbs: [get]
