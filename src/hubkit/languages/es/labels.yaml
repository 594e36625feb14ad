# Model-written. `hubkit predict --labels` tries each label in one of these sentences, after the text.
hypothesis: Este texto trata de {label}.
gap: "Tema: {label}."
# Texts about nothing in particular, which show how likely a label is anyway.
neutral:
  - Eso fue lo que ocurrió entonces.
  - Hay varias cosas que conviene saber.
  - La situación ha cambiado mucho en los últimos años.
  - Se puede hacer de muchas maneras.
  - Algunas personas llegaron el martes.
  - Es uno de los más conocidos.
