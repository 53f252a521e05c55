repo:
  namespace: martlet
  api: v2.0
