# Model-written. `hubkit predict --labels` tries each label in this sentence, after the text.
template: Este texto trata de {label}.
