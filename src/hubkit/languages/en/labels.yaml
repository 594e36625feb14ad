# Model-written. `hubkit predict --labels` tries each label in this sentence, after the text.
template: This text is about {label}.
