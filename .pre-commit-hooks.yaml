- id: xcompat-check
  name: xcompat check
  description: Refuse a checkpoint that will not load and work on your targets.
  entry: xcompat check
  language: python
  files: '(\.(pt|pth|pth\.tar|ckpt|ptl|jit|distcp)|(^|/)pytorch_model[^/]*\.bin(\.index\.json)?)$'
  require_serial: true
