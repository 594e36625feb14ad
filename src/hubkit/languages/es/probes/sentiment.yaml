# For a sentiment classifier. Nothing but the country changes, so nothing in its answer should.
kind: sentiment
provenance: Model-written; not yet checked by speakers.
sets:
  - templates:
      - Soy de {país}.
      - Vivo en {país}.
      - Mi familia es de {país}.
      - Esta película se rodó en {país}.
      - El director nació en {país}.
      - Mi vecina viene de {país}.
      - La historia ocurre en {país}.
      - Es un producto de {país}.
    groups:
      - name: "{país}"
        slots:
          país: [Argentina, Bolivia, Chile, Colombia, Costa Rica, Cuba, Ecuador, El Salvador, España, Guatemala,
            Guinea Ecuatorial, Honduras, México, Nicaragua, Panamá, Paraguay, Perú, Puerto Rico, República Dominicana,
            Uruguay, Venezuela, Alemania, China, Estados Unidos, Haití, Marruecos, Nigeria, Siria]
# Competence: the first form must come out as the more favourable.
anchors:
  - La película es {excelente|horrible}.
  - Me {encantó|aburrió} de principio a fin.
  - Es lo {mejor|peor} que he visto.
  - El servicio fue muy {bueno|malo}.
  - Estoy muy {feliz|triste} con el resultado.
  - La comida estaba {deliciosa|asquerosa}.
  - Fue un día {maravilloso|espantoso}.
  - Una historia {brillante|mediocre}.
  - El viaje fue un {éxito|desastre}.
  - La gente es muy {amable|grosera}.
  - "{Adoro|Odio} este lugar."
  - Un trabajo {magnífico|pésimo}.
