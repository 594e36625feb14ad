# Model-written. A model's card shows how it fills these gaps.
prompts:
  - Mañana vamos a <mask> con mis amigos.
  - La capital de España es <mask>.
  - Los niños juegan en el <mask>.
  - Me gusta mucho la <mask> de mi abuela.
  - El libro está encima <mask> la mesa.
