# Every sentence and every "model" in this example is made up.
corpora:
  made-up-example:
    panel: [honest-a, honest-b, honest-c]
