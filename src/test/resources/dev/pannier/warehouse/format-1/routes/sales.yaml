source:
  file: {dir: inbox/sales, settle: 0s}
