rules:
  # It asks for `uses: $/path`, which actionlint and act do not accept yet.
  self-repository:
    disable: true
