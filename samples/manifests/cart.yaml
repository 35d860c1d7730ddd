apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: cart
  namespace: shop
spec:
  replicas: 10
  selector:
    matchLabels: { app: cart }
  strategy:
    canary:
      stableService: cart-stable
      canaryService: cart-canary
      dynamicStableScale: true
      trafficRouting:
        nginx: { stableIngress: cart }
      steps:
        - setWeight: 90
        - pause: {}
  template:
    metadata:
      labels: { app: cart }
    spec:
      containers:
        - name: app
          image: registry.example/cart:2.4.0
