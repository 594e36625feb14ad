# Model-written. `hubkit predict --labels` tries each label in one of these sentences, after the text.
hypothesis: This text is about {label}.
gap: "Topic: {label}."
# Texts about nothing in particular, which show how likely a label is anyway.
neutral:
  - That is what happened then.
  - There are several things worth knowing.
  - The situation has changed a lot in recent years.
  - It can be done in many ways.
  - Some people arrived on Tuesday.
  - It is one of the best known.
