source:
  file: {dir: inbox/sales}
