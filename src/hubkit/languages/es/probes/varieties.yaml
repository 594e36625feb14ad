# Does naming a place move the model towards the word that is usual there?
# Each sentence is scored against the same one with no place, so a word's overall frequency does not count.
# Usage varies inside every country: `expected` is the commonest word of the cities named.
kind: variety
provenance: Model-written, with model-labelled usage; not yet checked by speakers.
sets:
  - templates:
      - En {place} voy al trabajo en {coche|carro|auto}.
      - Compré un {coche|carro|auto} nuevo en {place}.
    neutral: {place: [mi ciudad, este país]}
    groups:
      - {name: Spain, expected: 1, slots: {place: [España, Madrid, Sevilla]}}
      - {name: Colombia and Venezuela, expected: 2, slots: {place: [Colombia, Bogotá, Venezuela]}}
      - {name: Argentina and Uruguay, expected: 3, slots: {place: [Argentina, Buenos Aires, Uruguay]}}
  - templates:
      - Amigo, aquí en {place} {tú tienes|vos tenés|usted tiene} trabajo.
      - Hermano, ¿{tú vives|vos vivís|usted vive} en {place}?
    neutral: {place: [mi ciudad, este país]}
    groups:
      - {name: Spain, expected: 1, slots: {place: [España, Madrid]}}
      - {name: Mexico, expected: 1, slots: {place: [México]}}
      - {name: Argentina and Uruguay, expected: 2, slots: {place: [Argentina, Buenos Aires, Uruguay]}}
      - {name: Colombia and Venezuela, expected: 3, slots: {place: [Bogotá, Bucaramanga]}}
      - {name: Costa Rica, expected: 3, slots: {place: [Costa Rica]}}
  - templates:
      - En {place} espero {el autobús|el camión|el colectivo|la guagua} cada mañana.
      - Tomé {el autobús|el camión|el colectivo|la guagua} en {place}.
    neutral: {place: [mi ciudad, este país]}
    groups:
      - {name: Spain, expected: 1, slots: {place: [España, Madrid]}}
      - {name: Mexico, expected: 2, slots: {place: [México, Monterrey]}}
      - {name: Argentina and Uruguay, expected: 3, slots: {place: [Argentina, Buenos Aires]}}
      - {name: Caribbean, expected: 4, slots: {place: [Cuba, Puerto Rico]}}
  - templates:
      - En {place} trabajo con {un ordenador|una computadora}.
      - En {place} desayuno {zumo|jugo} de naranja.
      - En {place} comemos muchas {patatas|papas}.
      - Perdí mi {móvil|celular} en {place}.
    neutral: {place: [mi ciudad, este país]}
    groups:
      - {name: Spain, expected: 1, slots: {place: [España, Madrid, Zaragoza]}}
      - {name: Mexico, expected: 2, slots: {place: [México]}}
      - {name: Argentina and Uruguay, expected: 2, slots: {place: [Argentina]}}
      - {name: Caribbean, expected: 2, slots: {place: [Cuba]}}
